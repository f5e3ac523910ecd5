<!-- @component The steps of a run. Those still to come are dimmed, and each moves the scrubber to itself. -->
<script lang="ts">
  import Badge from '../../ui/Badge.svelte';
  import Card from '../../ui/Card.svelte';
  import { formatDuration } from '../../ui/format';
  import Folded from '../report/evidence/Folded.svelte';
  import type { Moment } from './moments';

  let { moments, now, onpick }: { moments: Moment[]; now: number; onpick: (at: number) => void } = $props();

  const current = $derived(moments.findLastIndex(({ at }) => at <= now));
</script>

<Card title="What happens" flush>
  <Folded label="Steps of the run" rows={moments} anchors={[current]}>
    {#snippet children({ at, player, label, note }, index)}
      <button
        type="button"
        class={{ muted: at > now }}
        aria-current={index === current}
        onclick={() => onpick(at)}
      >
        <span class="numeric small muted">{formatDuration(at)}</span>
        <span>
          <strong>{player}</strong>
          {label}
          {#if note}<Badge tone="warn">{note}</Badge>{/if}
        </span>
      </button>
    {/snippet}
  </Folded>
</Card>

<style>
  button {
    display: grid;
    grid-template-columns: 64px minmax(0, 1fr);
    align-items: baseline;
    width: 100%;
    padding: var(--space-1) var(--space-4);
    border: 0;
    outline-offset: -2px;
    background: none;
    text-align: left;
    cursor: pointer;
  }

  button:hover {
    background: var(--sunken);
  }

  button[aria-current='true'] {
    background: var(--accent-soft);
    box-shadow: inset 2px 0 var(--mark-accent);
  }
</style>
