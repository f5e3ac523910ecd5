<!-- @component An issue's drops over time, as bars that fill the width they are given. -->
<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { formatCount, formatDateTime } from '../../ui/format';

  let { trend, height }: { trend: Schemas['InboxTrend']; height: number } = $props();

  const most = $derived(Math.max(1, ...trend.counts));
  const startOf = (index: number) => formatDateTime(Date.parse(trend.start) + index * trend.step_ms);
</script>

<div
  class="trend"
  role="img"
  aria-label="Drops since {startOf(0)}: {trend.counts.join(', ')}"
  style:height="{height}px"
>
  {#each trend.counts as count, index (index)}
    <span
      class={{ none: count === 0 }}
      title="{formatCount(count, 'drop')} from {startOf(index)}"
      style:height="{(count / most) * 100}%"
    ></span>
  {/each}
</div>

<style>
  .trend {
    display: flex;
    align-items: end;
    min-width: 80px;
    gap: max(1px, 0.5%);
  }

  span {
    flex: 1;
    min-height: 3px;
    border-radius: 2px 2px 0 0;
    background: var(--mark-accent);
  }

  .none {
    min-height: 1px;
    background: var(--border-strong);
  }
</style>
