<script lang="ts">
  import type { Axis } from '../../match/bars';
  import { formatClock } from '../../ui/format';

  let { from, to, now }: Axis = $props();

  const steps = [10_000, 20_000, 30_000, 60_000, 120_000, 300_000];
  const labelWidth = 60;

  let width = $state(0);

  const x = (at: number) => ((at - from) / (to - from)) * width;
  const step = $derived(steps.find((step) => x(from + step) > labelWidth * 1.2) ?? Infinity);
  const ticks = $derived(
    Array.from(
      { length: Math.ceil((now - from) / step) },
      (_, index) => (Math.ceil(from / step) + index) * step,
    ),
  );
</script>

<div class="axis numeric" bind:clientWidth={width}>
  {#each ticks.filter((at) => x(at) + labelWidth < x(now)) as at (at)}
    <span style:translate="{Math.round(x(at))}px">{formatClock(at)}</span>
  {/each}
  <span class="now" style:translate="{Math.round(x(now))}px">now</span>
</div>

<style>
  .axis {
    position: relative;
    height: 26px;
    font-size: var(--text-xs);
    font-weight: 400;
    line-height: 26px;
  }

  span {
    position: absolute;
    padding-left: var(--space-1);
    border-left: 1px solid var(--border-strong);
  }

  .now {
    border-color: var(--mark-accent);
    color: var(--accent);
    font-weight: 500;
  }
</style>
