<!-- @component Stacked columns of counts. Its children lie over the plot, where 0% to 100% spans the columns. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatCount } from '../../ui/format';
  import Legend, { type Series } from './Legend.svelte';

  interface Props {
    label: string;
    series: Series[];
    /** Each has a count for every series, and the label of the axis at its left edge. */
    columns: { name: string; edge: string; counts: number[] }[];
    /** The axis is labelled at every so many columns. */
    every: number;
    /** Takes the square root of heights, so that a thin tail still shows. */
    root?: boolean;
    height?: number;
    children?: Snippet;
  }

  let { label, series, columns, every, root = false, height = 170, children }: Props = $props();

  const sum = (counts: number[]) => counts.reduce((total, count) => total + count, 0);
  const tallest = $derived(Math.max(1, ...columns.map(({ counts }) => sum(counts))));
  const gridlines = $derived(new Set([tallest, Math.round(tallest / (root ? 4 : 2)), 0]));
  const heightOf = (count: number) => `${100 * (count / tallest) ** (root ? 0.5 : 1)}%`;

  const totals = $derived(
    series.map((one, i) => ({ ...one, count: sum(columns.map(({ counts }) => counts[i] ?? 0)) })),
  );

  function describe({ name, counts }: Props['columns'][number]): string {
    const parts = series.flatMap(({ label }, i) =>
      counts[i] ? [`${label}: ${formatCount(counts[i])}`] : [],
    );
    return [name, ...parts].join('\n');
  }
</script>

<div class="plot" style:height="{height}px">
  <div class="columns muted numeric" role="img" aria-label={label}>
    {#each gridlines as count (count)}
      <div class="gridline" style:bottom={heightOf(count)}><span>{formatCount(count)}</span></div>
    {/each}
    {#each columns as column, index (index)}
      <div class="column" title={describe(column)}>
        <div class="bar" style:height={heightOf(sum(column.counts))}>
          {#each series as { colour }, i (i)}
            {#if column.counts[i]}
              <div style:flex-grow={column.counts[i]} style:background="var({colour})"></div>
            {/if}
          {/each}
        </div>
        {#if index % every === 0}<span class="edge">{column.edge}</span>{/if}
      </div>
    {/each}
  </div>
  {@render children?.()}
</div>
<Legend
  series={totals.filter(({ count }) => count).map((one) => ({ ...one, figure: formatCount(one.count) }))}
/>

<style>
  .plot {
    position: relative;
    margin: var(--space-2) var(--space-3) 20px 44px;
  }

  .columns {
    display: flex;
    height: 100%;
    font-size: var(--text-xs);
  }

  .gridline {
    position: absolute;
    inset-inline: 0;
    border-top: 1px solid var(--border);
  }

  .gridline span {
    position: absolute;
    right: calc(100% + 6px);
    translate: 0 -50%;
  }

  .column {
    position: relative;
    display: flex;
    flex: 1 1 0;
    align-items: flex-end;
    min-width: 0;
  }

  .column:hover {
    background: color-mix(in srgb, var(--text) 6%, transparent);
  }

  .bar {
    display: flex;
    flex: 1;
    flex-direction: column-reverse;
    margin-inline: min(1px, 8%);
    overflow: hidden;
    border-radius: 2px 2px 0 0;
  }

  .edge {
    position: absolute;
    top: calc(100% + 4px);
    white-space: nowrap;
    translate: -50%;
  }
</style>
