<!-- @component Figures of each period as lines. The legend follows the pointer. -->
<script lang="ts">
  import type uPlot from 'uplot';
  import type { Schemas } from '../../api/client';
  import Chart from '../../ui/Chart.svelte';
  import { token } from '../../ui/theme.svelte';
  import { formatTimeTick, tickLengths } from './axis';
  import Legend, { type Series } from './Legend.svelte';
  import { type Mark, markedAt } from './marks';

  interface Props {
    label: string;
    trends: Schemas['TuningHistory'];
    lines: (Series & { value: (period: Schemas['TunePeriod']) => number | null })[];
    marks: Mark[];
    format: (value: number) => string;
    /** The top of the scale for a share. Without it, the values are durations. */
    most?: number;
  }

  let { label, trends, lines, marks, format, most }: Props = $props();

  let pointed = $state<number | null>();

  const middles = $derived(trends.periods.map(({ from }) => (Date.parse(from) + trends.step_ms / 2) / 1000));
  const data = $derived<uPlot.AlignedData>([middles, ...lines.map(({ value }) => trends.periods.map(value))]);
  const legend = $derived.by(() => {
    const period = trends.periods[pointed ?? -1];
    if (!period) return lines;
    return lines.map((line) => {
      const value = line.value(period);
      return { ...line, figure: value === null ? '–' : format(value) };
    });
  });

  function options(): Omit<uPlot.Options, 'width' | 'height'> {
    const half = trends.step_ms / 2000;
    const end = Math.max((middles.at(-1) ?? 0) + half, ...marks.map(({ x }) => x));
    return {
      padding: [16, 12, 0, 0],
      cursor: { y: false, drag: { x: false } },
      scales: {
        x: { range: [(middles[0] ?? 0) - half, end] },
        y: { range: (_, low, high) => (most ? [Math.max(0, low - 0.05), most] : [0, high * 1.05]) },
      },
      axes: [
        {
          space: 100,
          size: 28,
          values: (_, ticks, __, ___, apart) => ticks.map((at) => formatTimeTick(at * 1000, apart * 1000)),
        },
        { size: 64, incrs: most ? undefined : tickLengths, values: (_, ticks) => ticks.map(format) },
      ],
      series: [{}, ...lines.map(({ colour }) => ({ stroke: token(colour), width: 2, points: { size: 4 } }))],
      hooks: { draw: [markedAt(() => marks)], setCursor: [(plot) => (pointed = plot.cursor.idx)] },
    };
  }
</script>

<Chart {label} {data} {options} height={200} />
<Legend series={legend} />
