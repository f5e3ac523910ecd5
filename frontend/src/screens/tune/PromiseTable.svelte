<!-- @component How often each promise was kept. Its counts lead to the drops behind them. -->
<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import { formatCount, formatName } from '../../ui/format';
  import { formatInterval, formatRate } from './figures';

  let { rates }: { rates: Schemas['TunePromiseRate'][] } = $props();
</script>

{#snippet drops(count: number, search: string)}
  <td class="numeric">
    {#if count > 0}
      <a href={route.href('/inbox', { view: 'reports', q: `${route.param('q')} ${search}`.trim() })}>
        {formatCount(count)}
      </a>
    {:else}
      <span class="muted">0</span>
    {/if}
  </td>
{/snippet}

<table class="table">
  <thead>
    <tr>
      <th>Promise</th>
      <th class="numeric">Kept</th>
      <th class="numeric">95% interval</th>
      <th class="numeric">Broken</th>
      <th class="numeric">Unproven</th>
    </tr>
  </thead>
  <tbody>
    {#each rates as { promise, kept, unproven } (promise)}
      <tr>
        <th scope="row">{formatName(promise)}</th>
        <td class={['numeric', { muted: !kept.of }]}>{formatRate(kept)}</td>
        <td class="interval small muted">{kept.of ? formatInterval(kept) : ''}</td>
        {@render drops(kept.of - kept.count, `broken:${promise}`)}
        {@render drops(unproven, `unproven:${promise}`)}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  .interval {
    text-align: right;
  }
</style>
