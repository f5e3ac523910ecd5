<!-- @component The distribution of gaps by outcome. Its snippet is given the duration at the end of the axis. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import { formatDuration } from '../../ui/format';
  import { columnsPerTick, formatTick } from './axis';
  import Columns from './Columns.svelte';
  import type { Tuning } from './figures';

  let { bins, overlay }: { bins: Tuning['histogram']; overlay: Snippet<[number]> } = $props();

  const width = $derived(bins[0]?.to_ms ?? 1);
  const columns = $derived(
    bins.map((bin) => {
      const from = formatTick(bin.from_ms);
      return {
        name: bin.to_ms ? `${from} to ${formatDuration(bin.to_ms)}` : `Over ${from}`,
        edge: bin.to_ms ? from : `${from}+`,
        counts: [bin.resumed, bin.grace_expired, bin.token_expired, bin.started_over, bin.returned],
      };
    }),
  );
</script>

<div class="stack">
  <Columns
    label="Returning players by how long they were away, and by outcome"
    series={[
      { label: 'Resumed', colour: '--mark-good' },
      { label: 'Grace expired', colour: '--mark-bad' },
      { label: 'Token expired', colour: '--mark-warn' },
      { label: 'Started over', colour: '--mark-neutral' },
      { label: 'Returned, resume not shown', colour: '--mark-accent' },
    ]}
    {columns}
    every={columnsPerTick(width, bins.length - 1)}
    root
    height={200}
  >
    {@render overlay(width * bins.length)}
  </Columns>
</div>

<style>
  div {
    padding-top: var(--space-4);
  }
</style>
