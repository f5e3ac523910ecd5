<script lang="ts">
  import { access } from '../../../api/access.svelte';
  import { route } from '../../../shell/route.svelte';
  import Button from '../../../ui/Button.svelte';
  import CodeBlock from '../../../ui/CodeBlock.svelte';
  import { formatDuration } from '../../../ui/format';
  import Notice from '../../../ui/Notice.svelte';
  import { protocols, type Tap } from './taps.svelte';

  let { tap, onedit, onremove }: { tap: Tap; onedit: () => void; onremove: () => void } = $props();

  const denied = $derived(access.denied('administer'));
</script>

<section class="stack" aria-label="Tap {tap.source}">
  <div class="row">
    <div class="name">
      <h3 class="truncate">{tap.source}</h3>
      <p class="small muted">
        {protocols[tap.protocol].label} at <span class="mono">{tap.upstream}</span>, with a grace period of
        {formatDuration(tap.grace_ms ?? 0)}
      </p>
    </div>
    <Button small href={route.href('/live', { source: tap.source })}>Watch in Live</Button>
    <Button small {denied} onclick={onedit}>Edit</Button>
    <Button small {denied} onclick={onremove}>Remove</Button>
  </div>
  {#if tap.url}
    <p class="small">Give a test build this address in place of the server’s:</p>
    <CodeBlock label="tap address" code={tap.url} />
  {:else}
    <Notice tone="bad">It is not running: {tap.problem}</Notice>
  {/if}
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
