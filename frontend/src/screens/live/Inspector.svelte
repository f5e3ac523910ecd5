<!-- @component The selected player or match, and what can be done to it. Each selection gets a new one. -->
<script lang="ts">
  import ArrowLeft from '@lucide/svelte/icons/arrow-left';
  import UserX from '@lucide/svelte/icons/user-x';
  import { untrack } from 'svelte';
  import type { Schemas } from '../../api/client';
  import type { Load } from '../../api/load.svelte';
  import Arena from '../../match/Arena.svelte';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import { formatCount } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import { taps } from '../connect/tap/taps.svelte';
  import Bugs from './Bugs.svelte';
  import Checklist from './Checklist.svelte';
  import DeviceName from './DeviceName.svelte';
  import FaultResult from './FaultResult.svelte';
  import Faults from './Faults.svelte';
  import type { Feed } from './feed.svelte';
  import Handshake from './Handshake.svelte';
  import History from './History.svelte';
  import { Injections } from './injections.svelte';
  import PlantedBugs from './PlantedBugs.svelte';
  import PlayerStatus from './PlayerStatus.svelte';
  import Recipes from './Recipes.svelte';

  interface Props {
    feed: Feed;
    offered: Load<Schemas['OfferedFault'][]>;
    playerId: string;
    matchId: string;
    /** It has the screen to itself, in place of the list. */
    alone: boolean;
  }

  let { feed, offered, playerId, matchId, alone }: Props = $props();

  const selection = $derived(
    feed.selection?.selected_player === playerId && feed.selection.selected_match === matchId
      ? feed.selection
      : undefined,
  );
  // The row stands in until the server answers a new selection.
  const player = $derived(
    [selection?.player, ...(feed.rows?.items ?? [])].find((row) => row?.id === playerId),
  );
  const match = $derived(
    [selection?.match, ...(feed.rows?.matches ?? [])].find((row) => row?.id === (player?.match ?? matchId)),
  );
  const arena = $derived(match && match.id === feed.selection?.match?.id ? feed.arena : undefined);
  const simulated = sources.name === 'sim';

  const injections = new Injections(
    untrack(() => (playerId ? { player: playerId } : { match: matchId })),
    () => feed.now,
  );

  const tabs = $derived(
    [
      { value: 'faults', label: 'Faults', shown: offered.data?.length !== 0 },
      { value: 'checklist', label: 'Checklist', shown: Boolean(taps.current && player) },
      { value: 'recipes', label: 'Recipes', shown: simulated },
      { value: 'bugs', label: 'Bugs', shown: simulated },
      { value: 'history', label: 'History', shown: true },
    ].filter(({ shown }) => shown),
  );
  const tab = $derived((tabs.find(({ value }) => value === route.param('tab')) ?? tabs[0])?.value ?? '');
</script>

<section class={['stack', { pinned: !alone }]} aria-label="Selection">
  <header>
    <div class="title">
      {#if alone}
        <Button
          variant="quiet"
          icon={ArrowLeft}
          label="All players"
          href={route.with({ player: '', match: '' })}
        />
      {/if}
      <h2 class="truncate">{playerId || `Match ${matchId}`}</h2>
      {#if player}<PlayerStatus {player} now={feed.now} />{/if}
    </div>
    <div class="facts small muted">
      <span class="truncate">
        {#if player && match}
          <a href={route.with({ player: '', match: match.id })}>Match {match.id}</a>
        {:else if match}
          {formatCount(match.connected)} connected, {formatCount(match.away)} away
        {/if}
      </span>
      {#if match?.bugs?.length}<PlantedBugs match={match.id} bugs={match.bugs} />{/if}
    </div>
  </header>

  {#if player ?? match}
    {#if arena}<Arena view={arena} focus={playerId} />{/if}
    {#if player && taps.current}<DeviceName {player} />{/if}
    {#if player}<Handshake steps={player.steps} />{/if}
    <Tabs label="Actions" {tabs} bind:value={() => tab, (tab) => route.set({ tab })}>
      {#if tab === 'faults'}
        <Loaded from={offered}>
          {#snippet children(faults)}<Faults {faults} {injections} />{/snippet}
        </Loaded>
      {:else if tab === 'checklist' && player}
        <Checklist {player} />
      {:else if tab === 'recipes'}
        <Recipes {injections} />
      {:else if tab === 'bugs' && match}
        <Bugs match={match.id} planted={match.bugs ?? []} />
      {:else if tab === 'history'}
        <History {player} captures={selection?.captures} {injections} now={feed.now} />
      {/if}
    </Tabs>
  {:else if selection}
    <EmptyState icon={UserX} title="Not playing now">
      Earlier drops are in the <a href={route.href('/inbox')}>Inbox</a>.
    </EmptyState>
    {#each injections.shown(() => true) as fault (fault.fault_id)}
      <FaultResult {fault} {injections} />
    {/each}
  {:else if feed.lost}
    <p class="small muted">Not known until Rejoin answers.</p>
  {/if}
</section>

<style>
  section {
    position: relative;
    padding: var(--space-3) var(--space-4) var(--space-4);
    overflow-y: auto;
  }

  .title,
  .facts {
    display: flex;
    align-items: center;
    gap: var(--space-2);
  }

  /* A fixed height, so that planting a bug moves no button from under the pointer. */
  .facts {
    justify-content: space-between;
    height: 26px;
    margin-bottom: -6px;
  }

  /* With height to spare, the arena stays in sight while the buttons scroll. */
  @media (min-height: 720px) {
    .pinned {
      padding-bottom: 0;
    }

    .pinned > :global(:has([role='tabpanel'])) {
      gap: 0;
      min-height: 0;
    }

    .pinned :global([role='tabpanel']) {
      position: relative;
      margin-inline: calc(-1 * var(--space-4));
      padding: var(--space-3) var(--space-4) var(--space-4);
      overflow-y: auto;
    }
  }
</style>
