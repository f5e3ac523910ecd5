<!-- @component The scrolling list of players. Only the rows in sight exist, and only those near it are asked for. -->
<script lang="ts">
  import SearchX from '@lucide/svelte/icons/search-x';
  import Users from '@lucide/svelte/icons/users';
  import type { Schemas } from '../../api/client';
  import BarsLegend from '../../match/BarsLegend.svelte';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import Loading from '../../ui/Loading.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import PlayerRow from './PlayerRow.svelte';
  import TimeAxis from './TimeAxis.svelte';

  interface Props {
    rows: Schemas['LiveRows'] | undefined;
    now: number;
    filtered: boolean;
    /** The rows that the list needs. */
    page: { offset: number; limit: number };
  }

  let { rows, now, filtered, page = $bindable() }: Props = $props();

  const rowHeight = 48;
  /** Rows are asked for in blocks, with one to spare on each side, so that scrolling meets no blanks. */
  const block = 10;
  const mostRows = 200;
  const spans = [
    { value: '', label: '1 min', ms: 60_000 },
    { value: '5m', label: '5 min', ms: 300_000 },
  ] as const;

  let scrollTop = $state(0);
  let height = $state(0);

  const first = $derived(Math.floor(scrollTop / rowHeight));
  const inSight = $derived(Math.ceil(height / rowHeight) + 1);
  const offset = $derived(Math.max(Math.floor(first / block) - 1, 0) * block);

  $effect(() => {
    page = { offset, limit: Math.min(inSight + 3 * block, mostRows) };
  });

  const shown = $derived(
    (rows?.items ?? [])
      .map((player, index) => ({ player, index: index + (rows?.offset ?? 0) }))
      .filter(({ index }) => index >= first - 2 && index < first + inSight + 2),
  );

  const span = $derived(spans.find(({ value }) => value === route.param('span')) ?? spans[0]);
  // A quarter of the axis is the future, where a grace period runs out.
  const axis = $derived({ from: now - span.ms, to: now + span.ms / 3, now });
</script>

<div class="list">
  <div class="columns head small muted" aria-hidden="true">
    <span>Player</span>
    <div class="axis"><TimeAxis {...axis} /></div>
    <span>Status and token</span>
  </div>
  <div
    class="scroller"
    bind:clientHeight={height}
    onscroll={(event) => (scrollTop = event.currentTarget.scrollTop)}
  >
    {#if !rows}
      <Loading />
    {:else if rows.total > 0}
      <ul style:height="{rows.total * rowHeight}px">
        {#each shown as { player, index } (player.id)}
          <li
            class="columns"
            aria-posinset={index + 1}
            aria-setsize={rows.total}
            style:top="{index * rowHeight}px"
            style:height="{rowHeight}px"
          >
            <PlayerRow {player} {axis} bugs={rows.matches.find(({ id }) => id === player.match)?.bugs} />
          </li>
        {/each}
      </ul>
    {:else if filtered}
      <EmptyState icon={SearchX} title="No player matches">
        {#snippet actions()}<Button href={route.with({ q: '', show: '' })}>Show everyone</Button>{/snippet}
      </EmptyState>
    {:else}
      <EmptyState icon={Users} title="No one is playing">
        Players appear here as they join. Send events from your server, or point a build at a tap.
        {#snippet actions()}<Button href={route.href('/connect')}>Connect a game</Button>{/snippet}
      </EmptyState>
    {/if}
  </div>
  <div class="foot">
    <BarsLegend />
    <Segmented
      label="Time shown"
      options={spans}
      bind:value={() => span.value, (span) => route.set({ span })}
    />
  </div>
</div>

<style>
  .list {
    display: flex;
    flex: 1;
    flex-direction: column;
    min-height: 0;
  }

  .columns {
    display: grid;
    grid-template-columns: minmax(0, max(140px, 19%)) minmax(0, 1fr) 168px;
    align-items: center;
    gap: var(--space-3);
    padding: 0 var(--space-2) 0 var(--space-5);
  }

  .head,
  .scroller {
    scrollbar-gutter: stable;
  }

  .head {
    flex: none;
    height: 28px;
    overflow: hidden;
    border-block: 1px solid var(--border);
    background: var(--page);
    font-weight: 500;
  }

  .scroller {
    flex: 1;
    overflow-y: auto;
    overflow-anchor: none;
  }

  ul {
    position: relative;
    padding: 0;
  }

  li {
    position: absolute;
    inset-inline: 0;
    contain: strict;
    border-bottom: 1px solid var(--border);
  }

  li:hover {
    background: var(--page);
  }

  li:has(:global([aria-current])) {
    background: var(--accent-soft);
    box-shadow: inset 2px 0 var(--mark-accent);
  }

  .foot {
    display: grid;
    grid-template-columns: 1fr auto;
    align-items: center;
    padding: 6px var(--space-2) 6px var(--space-5);
    border-top: 1px solid var(--border);
  }

  @container (max-width: 560px) {
    .columns {
      grid-template-columns: minmax(0, 1fr) 176px;
      gap: var(--space-2);
      padding-left: var(--space-3);
    }

    .axis,
    .foot {
      display: none;
    }
  }
</style>
