<!-- @component The what-if for each value of an attribute. -->
<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { formatCount, formatDuration, formatName, formatPercent } from '../../ui/format';
  import { formatInterval, formatRate, idlePerDrop } from './figures';

  interface Props {
    split: Schemas['TuneSplit'];
    /** The proposal is ahead of the last answer, so its intervals are out of date. */
    moving?: boolean;
  }

  let { split, moving = false }: Props = $props();

  const rows = $derived(
    [
      ...split.groups,
      { ...split.other, value: 'All others' },
      { ...split.missing, value: `Unknown (${formatPercent(split.unknown.value)})` },
    ].filter((group) => group.now.drops > 0),
  );
</script>

<table class="table">
  <thead>
    <tr>
      <th>{formatName(split.attribute)}</th>
      <th class="numeric">Returned</th>
      <th class="numeric">Now</th>
      <th class="numeric">Proposed (interval)</th>
      <th class="numeric">Idle</th>
    </tr>
  </thead>
  <tbody>
    {#each rows as { value, now, proposed }, index (index)}
      <tr>
        <th scope="row" class={['truncate', { muted: index >= split.groups.length }]} title={value}>
          {value}
        </th>
        <td class="numeric">{formatCount(now.returned)}</td>
        <td class="numeric muted" title={formatInterval(now.share)}>{formatRate(now.share)}</td>
        <td class="numeric" title={moving ? undefined : formatInterval(proposed.share)}>
          <strong>{formatRate(proposed.share)}</strong>
          <span class="small muted" style:visibility={moving ? 'hidden' : undefined}>
            {Math.floor(100 * proposed.share.low)}–{Math.ceil(100 * proposed.share.high)}
          </span>
        </td>
        <td class="numeric">{formatDuration(idlePerDrop(proposed))}</td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  tbody th {
    width: 100%;
    max-width: 0;
  }

  th:not(:first-child),
  td {
    padding-left: 0;
  }
</style>
