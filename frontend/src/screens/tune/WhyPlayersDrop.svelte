<!-- @component Rates, gaps and causes over time, with each change of policy marked and checked. -->
<script lang="ts">
  import type { Schemas } from '../../api/client';
  import Card from '../../ui/Card.svelte';
  import { formatDateTime, formatDuration, formatPercent } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import { columnsPerTick, formatTick, formatTimeTick } from './axis';
  import ChangeTable from './ChangeTable.svelte';
  import Columns from './Columns.svelte';
  import { formatInterval, formatRate } from './figures';
  import OverTime from './OverTime.svelte';
  import PromiseTable from './PromiseTable.svelte';

  let { trends }: { trends: Schemas['TuningHistory'] } = $props();

  type Period = Schemas['TunePeriod'];

  const { overall, periods, match_time: matchTime } = $derived(trends);
  const marks = $derived(
    trends.changes.map(({ at, version }) => ({ x: Date.parse(at) / 1000, label: `v${version}` })),
  );
  const every = $derived(Math.ceil(periods.length / 4));

  const rate = (name: 'success' | 'clean_restore') => ({
    figure: formatRate(overall[name]),
    value: (period: Period) => (period[name].of ? period[name].value : null),
  });
  const gap = (name: 'gap_p50_ms' | 'gap_p90_ms' | 'gap_p99_ms') => ({
    figure: overall.gaps ? formatDuration(overall[name]) : '–',
    value: (period: Period) => period[name] || null,
  });

  const causes = [
    { name: 'network_recovered', label: 'Own network, recovered', colour: '--mark-good' },
    { name: 'network_lost', label: 'Own network, not recovered', colour: '--mark-warn' },
    { name: 'timeout', label: 'Timeout', colour: '--mark-accent' },
    { name: 'server_failure', label: 'Server failure', colour: '--mark-bad' },
    { name: 'removed_by_logic', label: 'Removed by logic', colour: '--text' },
    { name: 'other', label: 'Other', colour: '--mark-neutral' },
  ] as const;
</script>

<Card
  title="Success over time"
  description="Of all who {trends.basis === 'filed'
    ? 'filed a report'
    : 'came back'}, bugs included. 95% interval: {formatInterval(overall.success)}."
>
  <OverTime
    label="The reconnect success rate and the clean-restore rate over time, with changes of policy marked"
    {trends}
    {marks}
    format={formatPercent}
    most={1}
    lines={[
      { label: 'Reconnect success', colour: '--mark-good', ...rate('success') },
      { label: 'Clean restores', colour: '--mark-accent', ...rate('clean_restore') },
    ]}
  />
</Card>

<Card title="Promises" description="How often each was kept, of the drops whose evidence settles it." flush>
  <PromiseTable rates={trends.promises} />
</Card>

{#if trends.changes.length > 0}
  <Card
    title="Predicted against actual"
    description="Of the returning players whose limits each change altered."
    flush
  >
    <ChangeTable changes={trends.changes} />
  </Card>
{/if}

<div class="pair below">
  <Card title="Session ends by cause" description="Each column is {formatDuration(trends.step_ms)}.">
    <Columns
      label="Session ends over time, by cause"
      series={[...causes]}
      columns={periods.map(({ from, ends }) => ({
        name: formatDateTime(from),
        edge: formatTimeTick(Date.parse(from), every * trends.step_ms),
        counts: causes.map(({ name }) => ends[name]),
      }))}
      {every}
    />
  </Card>
  <Card
    title="Gap percentiles"
    description={overall.gaps || !overall.success.of
      ? 'How long returning players were away.'
      : 'No return has the column or field gap_ms.'}
  >
    <OverTime
      label="The median, 90th and 99th percentile of the gap over time"
      {trends}
      {marks}
      format={formatTick}
      lines={[
        { label: 'Median', colour: '--mark-good', ...gap('gap_p50_ms') },
        { label: '90th', colour: '--mark-accent', ...gap('gap_p90_ms') },
        { label: '99th', colour: '--mark-warn', ...gap('gap_p99_ms') },
      ]}
    />
  </Card>
</div>

<div class="below">
  <Card title="Drops by match time" description="A spike at one moment of the match points at a logic bug.">
    {#if matchTime.spike}<Notice tone="warn">{matchTime.spike.text}</Notice>{/if}
    {#if matchTime.counts.length > 0}
      <Columns
        label="Drops by how far into the match they fell"
        series={[
          { label: 'Drops', colour: '--mark-accent' },
          { label: 'Spike', colour: '--mark-bad' },
        ]}
        columns={matchTime.counts.map((count, bin) => ({
          name: `From ${formatDuration(bin * matchTime.step_ms)}`,
          edge: formatTick(bin * matchTime.step_ms),
          counts: bin === matchTime.spike?.bin ? [0, count] : [count, 0],
        }))}
        every={columnsPerTick(matchTime.step_ms, matchTime.counts.length)}
        height={120}
      />
    {:else}
      <p class="muted">
        No drop says how far into its match it fell. Send events, or <code>match_time_ms</code>.
      </p>
    {/if}
  </Card>
</div>

<style>
  /* Hundreds of columns that start out of sight are laid out only as they come near. */
  .below {
    content-visibility: auto;
    contain-intrinsic-block-size: auto 300px;
    overflow-clip-margin: var(--space-2);
  }

  .pair {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(100%, 420px), 1fr));
    gap: var(--space-4);
  }
</style>
