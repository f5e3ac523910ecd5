<script lang="ts">
  import ScrollText from '@lucide/svelte/icons/scroll-text';
  import Search from '@lucide/svelte/icons/search';
  import { MediaQuery } from 'svelte/reactivity';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import { formatClock, formatCount } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import { focusOnSlash } from '../../ui/shortcut';
  import StateBadge from '../../ui/StateBadge.svelte';
  import TextField from '../../ui/TextField.svelte';
  import TapHealth from '../connect/tap/TapHealth.svelte';
  import { taps } from '../connect/tap/taps.svelte';
  import ConnectPhone from '../phone/ConnectPhone.svelte';
  import Actions from './Actions.svelte';
  import { Feed } from './feed.svelte';
  import Inspector from './Inspector.svelte';
  import PlayerList from './PlayerList.svelte';
  import ReportDrop from './ReportDrop.svelte';
  import { setReportDrop } from './reporting';

  const statuses = ['connected', 'away', 'gone'] as const;
  const wide = new MediaQuery('min-width: 1100px');

  const q = $derived(route.param('q'));
  const show = $derived(route.param('show'));
  const player = $derived(route.param('player'));
  const match = $derived(route.param('match'));
  const selected = $derived(Boolean(player || match));

  let page = $state.raw({ offset: 0, limit: 40 });
  let showingActions = $state(false);
  let reportDialog = $state<{ show: (capture: string) => void }>();
  setReportDrop((capture) => reportDialog?.show(capture));

  const feed = new Feed(sources.name, () => ({
    ...page,
    q,
    status: statuses.find((status) => status === show),
    duplicate: show === 'duplicates',
    selected_player: player,
    selected_match: match,
  }));

  const offered = load(async (signal) => {
    const params = { path: { source: sources.name } };
    return (await body(api.GET('/api/v1/sources/{source}/faults', { params, signal }))).items;
  });

  if (sources.name !== 'sim') taps.watch();

  const counts = $derived(feed.counts);
  const filters = $derived([
    { value: '', label: 'All', count: counts && counts.connected + counts.away + counts.gone },
    { value: 'connected', label: 'Connected', count: counts?.connected },
    { value: 'away', label: 'Away', count: counts?.away },
    { value: 'gone', label: 'Gone', count: counts?.gone },
    { value: 'duplicates', label: 'Duplicates', count: counts?.duplicates },
  ]);

  // Where there is room for the inspector, it is never left empty.
  $effect(() => {
    const first = feed.rows?.items[0];
    if (first && !selected && wide.current) route.set({ player: first.id });
  });
</script>

<PageHeader title="Live" description="Every session of every player, as it happens">
  <div class="row" role="status">
    {#if counts?.duplicates}
      <StateBadge state="duplicate" label={formatCount(counts.duplicates, 'duplicate')} />
    {:else if counts && !feed.lost}
      <StateBadge state="passed" label="No duplicates" />
    {/if}
  </div>
  <Button icon={ScrollText} onclick={() => (showingActions = true)}>Activity</Button>
  {#if wide.current}<ConnectPhone />{/if}
</PageHeader>

<Dialog title="Who did what" wide bind:open={showingActions}><Actions /></Dialog>
<ReportDrop bind:this={reportDialog} />

{#if feed.lost}
  <div class="banner">
    <Notice tone="warn">
      <strong>The console lost its connection to Rejoin.</strong>
      It keeps trying. What you see is from {formatClock(feed.now)}.
    </Notice>
  </div>
{:else if taps.current}
  <div class="banner tap"><TapHealth tap={taps.current} brief /></div>
{/if}

<div class={['live', { wide: wide.current }]}>
  {#if wide.current || !selected}
    <section class="players" aria-label="Players">
      <div class="row toolbar">
        <div class="search">
          <TextField
            type="search"
            label="Search players"
            hideLabel
            placeholder="Player, match or attribute"
            maxlength={200}
            icon={Search}
            {@attach focusOnSlash}
            bind:value={() => q, (q) => route.set({ q })}
          />
        </div>
        <Segmented label="Show" options={filters} bind:value={() => show, (show) => route.set({ show })} />
      </div>
      {#key `${show} ${q}`}
        <PlayerList rows={feed.rows} now={feed.now} filtered={Boolean(q || show)} bind:page />
      {/key}
    </section>
  {/if}
  {#if selected}
    {#key JSON.stringify([player, match])}
      <Inspector {feed} {offered} playerId={player} matchId={match} alone={!wide.current} />
    {/key}
  {/if}
</div>

<style>
  .live {
    display: grid;
    flex: 1;
    grid-template: minmax(0, 1fr) / minmax(0, 1fr);
    grid-auto-columns: clamp(380px, 30%, 520px);
    grid-auto-flow: column;
    min-height: 0;
    background: var(--surface);
  }

  .players {
    container-type: inline-size;
    display: flex;
    flex-direction: column;
  }

  .wide .players:not(:last-child) {
    border-right: 1px solid var(--border);
  }

  .toolbar,
  .banner {
    padding: 10px var(--space-4) 10px var(--space-5);
  }

  .tap {
    border-bottom: 1px solid var(--border);
  }

  .search {
    flex: 1 1 180px;
  }

  @media (max-width: 760px) {
    .toolbar,
    .banner {
      padding-inline: var(--space-3);
    }
  }
</style>
