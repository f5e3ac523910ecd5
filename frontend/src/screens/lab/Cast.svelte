<!-- @component Each player's name, session bars and status, as three cells of the parent's grid. -->
<script lang="ts">
  import type { Schemas } from '../../api/client';
  import BarsLegend from '../../match/BarsLegend.svelte';
  import SessionBars from '../../match/SessionBars.svelte';
  import { formatCount } from '../../ui/format';
  import StateBadge from '../../ui/StateBadge.svelte';
  import type { Run } from './bench.svelte';

  let { run, players, now }: { run: Run; players: Schemas['Player'][]; now: number } = $props();

  const mostShown = 8;

  const from = $derived(Date.parse(run.start));
  const to = $derived(from + (run.frames.at(-1)?.at_ms ?? 0));
  const dropped = $derived(new Set(run.reports.map(({ player }) => player)));
  const droppedFirst = $derived(
    players.toSorted((a, b) => Number(dropped.has(b.id)) - Number(dropped.has(a.id))),
  );
</script>

{#each droppedFirst.slice(0, mostShown) as player (player.id)}
  <strong class="truncate">{player.id}</strong>
  <div class="bars"><SessionBars {player} {from} {to} now={from + now} height={32} /></div>
  <div class="status"><StateBadge state={player.duplicate ? 'duplicate' : player.status} /></div>
{/each}
<span class="small muted">
  {#if players.length > mostShown}{formatCount(players.length - mostShown)} more{/if}
</span>
<div class="legend"><BarsLegend /></div>

<style>
  /* Half the slider's thumb, so that a moment on the bars lies under it. */
  .bars {
    padding-inline: 8px;
  }

  .status {
    text-align: right;
  }

  .legend {
    grid-column: span 2;
  }

  @media (max-width: 760px) {
    .bars,
    .legend {
      grid-column: 1 / -1;
    }
  }
</style>
