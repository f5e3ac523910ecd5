<!-- @component The longest wait that a token must survive, drawn against its lifetime. -->
<script lang="ts">
  import { forever, formatDuration } from '../../ui/format';
  import type { Policy } from './changes';

  let { policy }: { policy: Omit<Policy, 'overrides'> } = $props();

  const parts = $derived([
    { label: 'Token’s age', ms: policy.token_renew_ms ?? 0, tone: 'good' },
    { label: 'Unnoticed', ms: policy.heartbeat_timeout_ms ?? 0, tone: 'neutral' },
    { label: 'Grace', ms: policy.grace_ms ?? 0, tone: 'warn' },
  ]);
  const needed = $derived(parts.reduce((sum, { ms }) => sum + ms, 0));
  const lifetime = $derived(policy.token_lifetime_ms ?? 0);
  const width = (ms: number) => `${(100 * ms) / Math.max(needed, lifetime, 1)}%`;
</script>

{#if policy.grace_ms === forever}
  <p class="small muted">Slots are held until the match ends, so a token must outlast your longest match.</p>
{:else}
  <figure class="small">
    <span>Worst-case drop</span>
    <div class="track">
      {#each parts as { label, ms, tone } (label)}<i data-tone={tone} style:width={width(ms)}></i>{/each}
    </div>
    <span class="figure">{formatDuration(needed)}</span>

    <span>Token lasts</span>
    <div class="track">
      <i data-tone={lifetime < needed ? 'bad' : 'accent'} style:width={width(lifetime)}></i>
    </div>
    <span class="figure">{formatDuration(lifetime)}</span>

    <figcaption class="row muted">
      {#each parts as { label, ms, tone } (label)}
        <span><i data-tone={tone}></i> {label} {formatDuration(ms)}</span>
      {/each}
    </figcaption>
  </figure>
{/if}

<style>
  figure {
    display: grid;
    grid-template-columns: auto 1fr auto;
    align-items: center;
    gap: var(--space-1) var(--space-3);
    padding-top: var(--space-3);
    border-top: 1px solid var(--border);
  }

  .track {
    display: flex;
    gap: 1px;
  }

  i {
    display: inline-block;
    width: 8px;
    height: 8px;
    border-radius: 2px;
    background: var(--tone-mark);
  }

  .figure {
    text-align: right;
  }

  figcaption {
    grid-column: 2 / -1;
    gap: 0 var(--space-3);
  }
</style>
