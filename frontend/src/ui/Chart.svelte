<!-- @component A uPlot chart that fills its width and follows the theme. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import uPlot from 'uplot';
  import 'uplot/dist/uPlot.min.css';
  import { theme, token } from './theme.svelte';

  interface Props {
    /** What the chart shows, in a sentence, for those who cannot see it. */
    label: string;
    data: uPlot.AlignedData;
    /** Called again when the theme, or any state that it reads, changes. Take colours from token(). */
    options: () => Omit<uPlot.Options, 'width' | 'height'>;
    height?: number;
  }

  let { label, data, options, height = 220 }: Props = $props();

  // A proxy would keep the first width that was read, while uPlot changes its own.
  let plot = $state.raw<uPlot>();

  // Unlike clientWidth, this forces no layout of its own.
  let box = $state.raw<DOMRectReadOnly>();
  const width = $derived(Math.floor(box?.width ?? 0));

  /** Paints again, for hooks that draw from state of their own. */
  export const redraw = () => plot?.redraw(false);

  function themed(axis: uPlot.Axis): uPlot.Axis {
    return {
      stroke: token('--text-muted'),
      font: `11px ${token('--font')}`,
      labelFont: `500 11px ${token('--font')}`,
      grid: { stroke: token('--border'), width: 1 },
      ticks: { show: false },
      ...axis,
    };
  }

  function draw(element: HTMLElement) {
    const { axes = [{}, {}], ...given } = options();
    const all = { legend: { show: false }, ...given, axes: axes.map(themed) };
    const drawn = untrack(() => new uPlot({ ...all, width, height }, data, element));
    plot = drawn;
    return () => drawn.destroy();
  }

  // A new plot has both already, and each call draws it again.
  $effect(() => {
    if (plot && plot.data !== data) plot.setData(data);
  });
  $effect(() => {
    if (plot && (plot.width !== width || plot.height !== height)) plot.setSize({ width, height });
  });
</script>

<div class="chart" role="img" aria-label={label} style:min-height="{height}px" bind:contentRect={box}>
  {#if width > 0}{#key theme.current}<div {@attach draw}></div>{/key}{/if}
</div>

<style>
  .chart {
    contain: inline-size;
  }

  .chart :global(.uplot) {
    font-family: inherit;
  }
</style>
