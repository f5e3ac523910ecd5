<script lang="ts">
  import { access } from '../../../api/access.svelte';
  import { route } from '../../../shell/route.svelte';
  import Button from '../../../ui/Button.svelte';
  import CodeBlock from '../../../ui/CodeBlock.svelte';
  import { formatDuration } from '../../../ui/format';
  import TapHealth from './TapHealth.svelte';
  import type { Tap } from './taps.svelte';

  let { tap, onedit, onremove }: { tap: Tap; onedit: () => void; onremove: () => void } = $props();

  const denied = $derived(access.denied('administer'));
</script>

<section class="stack" aria-label="Tap {tap.source}">
  <div class="row">
    <div class="name">
      <h3 class="truncate">{tap.source}</h3>
      <p class="small muted">
        In front of <span class="mono">{[tap.upstream, ...(tap.hosts ?? [])].join(', ')}</span>.
        {tap.grace_ms ? `Grace period: ${formatDuration(tap.grace_ms)}.` : 'No grace period is stated.'}
        {#if tap.player_by}Players go by <span class="mono">{tap.player_by}</span>.{/if}
      </p>
    </div>
    <Button small href={route.href('/live', { source: tap.source })}>Watch in Live</Button>
    <Button small {denied} onclick={onedit}>Edit</Button>
    <Button small {denied} onclick={onremove}>Remove</Button>
  </div>
  {#if tap.url}
    <p class="small">Give a test build this address in place of the server’s:</p>
    <CodeBlock label="tap address" code={tap.url} />
  {/if}
  <TapHealth {tap} />
</section>

<style>
  section {
    gap: var(--space-2);
    padding: var(--space-3);
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  .name {
    flex: 1 1 200px;
    min-width: 0;
    overflow-wrap: anywhere;
  }
</style>
