<script lang="ts">
  import RefreshCw from '@lucide/svelte/icons/refresh-cw';
  import SlidersHorizontal from '@lucide/svelte/icons/sliders-horizontal';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import { formatCount } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import { inViewersZone } from '../inbox/search';
  import SearchBox from '../inbox/SearchBox.svelte';
  import Proposal from './Proposal.svelte';
  import SimulatedDay from './SimulatedDay.svelte';
  import TrialNotice from './TrialNotice.svelte';
  import WhyPlayersDrop from './WhyPlayersDrop.svelte';

  const hour = 3_600_000;
  const periods = [
    { value: String(hour), label: 'Hour' },
    { value: String(24 * hour), label: 'Day' },
    { value: String(7 * 24 * hour), label: 'Week' },
    { value: String(30 * 24 * hour), label: '30 days' },
    { value: '', label: 'All' },
  ];

  const figure = (name: string) => Number(route.param(name)) || undefined;
  const q = $derived(route.param('q'));
  const period_ms = $derived(figure('period_ms'));
  const path = { source: sources.name };

  const tuning = load(
    (signal) => {
      const query = {
        q: inViewersZone(q),
        period_ms,
        grace_ms: figure('grace_ms'),
        token_lifetime_ms: figure('token_lifetime_ms'),
        target: figure('target'),
        split: route.param('split'),
      };
      return body(api.GET('/api/v1/sources/{source}/tuning', { params: { path, query }, signal }));
    },
    { keep: true },
  );
  const trends = load(
    (signal) =>
      body(
        api.GET('/api/v1/sources/{source}/trends', {
          params: { path, query: { q: inViewersZone(q), period_ms } },
          signal,
        }),
      ),
    { keep: true },
  );

  function reload() {
    tuning.reload();
    trends.reload();
  }
</script>

<PageHeader
  title="Tune"
  description="See what a grace period and token lifetime would do, before you set them."
>
  <div class="row">
    <Segmented
      label="Period"
      options={periods}
      bind:value={() => route.param('period_ms'), (period_ms) => route.set({ period_ms })}
    />
    <Button icon={RefreshCw} label="Refresh" busy={tuning.loading} onclick={reload} />
  </div>
</PageHeader>

<div class="page">
  <div>
    <SearchBox
      label="Filter the drops"
      placeholder="Filter, as in connection:cellular or platform:ios,android"
      bind:value={() => q, (q) => route.set({ q })}
    />
  </div>
  <Loaded from={tuning}>
    {#snippet children(data)}
      <SimulatedDay
        offer={!q &&
          !period_ms &&
          !data.apart.gap_unknown &&
          data.caveats.some(({ kind }) => kind === 'too_few')}
      />
      {#if data.trial}<TrialNotice trial={data.trial} onended={reload} />{/if}
      {#if data.drops > 0}
        <Proposal tuning={data} {period_ms} onpolicychange={reload} />
      {:else}
        <EmptyState title="No drops to tune on" icon={SlidersHorizontal}>
          {#if data.apart.gap_unknown}
            The time away is missing from {formatCount(data.apart.gap_unknown, 'return')}. Tune needs the
            column <code>gap_ms</code> in a file, or that field in a report.
          {:else if q || period_ms}
            Nothing here that a policy could change. Widen the filter or the period.
          {:else}
            Drop some players in <a href={route.href('/live')}>Live</a>, or
            <a href={route.href('/connect')}>connect a game or import a file</a>.
          {/if}
        </EmptyState>
      {/if}
    {/snippet}
  </Loaded>
  {#if tuning.error && !tuning.data}
    {#if figure('grace_ms') ?? figure('token_lifetime_ms')}
      <div>
        <Button href={route.with({ grace_ms: undefined, token_lifetime_ms: undefined })}>
          Reset the limits
        </Button>
      </div>
    {/if}
  {:else}
    <Loaded from={trends}>
      {#snippet children(data)}
        {#if data.periods.length > 0}<WhyPlayersDrop trends={data} />{/if}
      {/snippet}
    </Loaded>
  {/if}
</div>
