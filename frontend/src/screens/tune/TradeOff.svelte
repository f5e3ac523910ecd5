<!-- @component Players saved against slot time held, as the grace period grows. -->
<script lang="ts">
  import type uPlot from 'uplot';
  import Card from '../../ui/Card.svelte';
  import Chart from '../../ui/Chart.svelte';
  import { formatPercent } from '../../ui/format';
  import { token } from '../../ui/theme.svelte';
  import { formatTick, tickLengths } from './axis';
  import { idlePerDrop, type Point } from './figures';
  import Legend from './Legend.svelte';
  import { markedAt } from './marks';

  let { curve, now, proposed }: { curve: Point[]; now: number; proposed: number } = $props();

  let chart = $state<Chart>();

  const data = $derived<uPlot.AlignedData>([
    curve.map((point) => point.grace_ms),
    curve.map((point) => point.share.value),
    curve.map(idlePerDrop),
  ]);
  const marks = $derived([
    ...(now === proposed ? [] : [{ x: proposed, label: 'proposed', solid: true }]),
    { x: now, label: 'now' },
  ]);
  const durations = { incrs: tickLengths, values: (_: uPlot, ticks: number[]) => ticks.map(formatTick) };

  $effect(() => {
    if (marks.length > 0) chart?.redraw();
  });
</script>

<Card title="Trade-off" description="What each grace period saves, and what it costs.">
  <Chart
    label="The share of returning players saved, and the idle slot time per drop, at each grace period"
    {data}
    bind:this={chart}
    options={() => ({
      cursor: { show: false },
      padding: [16, 0, 0, 0],
      scales: { x: { time: false }, y: { range: [0, 1] }, idle: { range: (_, __, most) => [0, most] } },
      axes: [
        { ...durations, space: 70, size: 28 },
        { values: (_, ticks) => ticks.map(formatPercent) },
        { ...durations, scale: 'idle', side: 1, size: 60, grid: { show: false } },
      ],
      series: [
        {},
        { stroke: token('--mark-good'), width: 2, points: { show: false } },
        { stroke: token('--mark-warn'), width: 2, dash: [5, 3], scale: 'idle', points: { show: false } },
      ],
      hooks: { draw: [markedAt(() => marks)] },
    })}
  />
  <Legend
    series={[
      { label: 'Saved (left)', colour: '--mark-good' },
      { label: 'Idle per drop (right, dashed)', colour: '--mark-warn' },
    ]}
  />
</Card>
