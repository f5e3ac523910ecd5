<!-- @component The steps of a player's latest drop, each lit as it happens with its time from the one before. -->
<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { formatClock, formatDuration, formatName } from '../../ui/format';
  import { latestDrop } from './latestDrop';

  let { steps }: { steps: Schemas['Mark'][] } = $props();

  const latest = $derived(latestDrop(steps));
  /** Set if the server took the slot from a player who had not dropped, and who has not asked for it back. */
  const removal = $derived(latest[0]?.step === 'released' && !find('attempted') ? latest[0] : undefined);

  // A refusal does not count once a retry has got in, nor a return once it is shown to be a resume.
  const answer = $derived(['accepted', 'returned', 'refused'].find(find) ?? 'accepted');
  // After a half-open drop, a resume can reach the server before it has noticed.
  const heldLate = $derived(position('attempted') >= 0 && position('held') > position('attempted'));
  const order = $derived([
    'dropped',
    ...(heldLate ? ['attempted', 'held'] : ['held', 'attempted']),
    answer,
    'restored',
    'synced',
  ]);

  function position(name: string) {
    return latest.findIndex(({ step }) => step === name);
  }

  function find(name: string) {
    return latest[position(name)];
  }

  function timing(mark: Schemas['Mark']): string {
    const before = order.slice(0, order.indexOf(mark.step)).map(find).findLast(Boolean);
    return before
      ? `+${formatDuration(Math.max(Date.parse(mark.at) - Date.parse(before.at), 0))}`
      : formatClock(mark.at);
  }
</script>

{#if removal}
  <p class="small muted">
    {formatName(removal.reason ?? 'released')} at {formatClock(removal.at)}, with no drop and so no handshake.
  </p>
{:else}
  <ol aria-label="Handshake of the latest drop">
    {#each order as name (name)}
      {const mark = $derived(find(name))}
      <li class={{ reached: mark }} data-tone={!mark ? 'neutral' : name === 'refused' ? 'bad' : 'accent'}>
        <span>{formatName(name)}</span>
        <span class="muted" title={mark?.reason && formatName(mark.reason)}>
          {mark ? timing(mark) : '–'}
        </span>
      </li>
    {/each}
  </ol>
{/if}

<style>
  /* One height for both, so that no button moves from under the pointer. */
  p,
  ol {
    height: 37px;
    flex: none;
  }

  ol {
    display: flex;
    gap: 3px;
    padding: 0;
    font-size: var(--text-xs);
  }

  li {
    display: grid;
    flex: 1;
    padding-top: var(--space-1);
    border-top: 3px solid var(--border);
    color: var(--tone);
    line-height: 1.35;
    white-space: nowrap;
  }

  .reached {
    border-color: var(--tone-mark);
  }
</style>
