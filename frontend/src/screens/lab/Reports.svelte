<!-- @component One report of a run, beside the original if the run reproduces one. -->
<script lang="ts">
  import Wifi from '@lucide/svelte/icons/wifi';
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import { formatDuration, formatName } from '../../ui/format';
  import Select from '../../ui/Select.svelte';
  import Evidence from '../report/evidence/Evidence.svelte';
  import type { Run } from './bench.svelte';

  interface Props {
    run: Run;
    /** The bugs that the run had. */
    planted: string[];
    reproduces?: { original: Schemas['ExplainedReport']; replay: Schemas['Report'] | undefined };
  }

  let { run, planted, reproduces }: Props = $props();

  // A variation may change the replay's id, but not whose report it is.
  const shown = $derived(
    run.reports.find(({ id }) => id === route.param('report')) ??
      run.reports.find(({ id }) => id === reproduces?.replay?.id) ??
      run.reports.find(({ player }) => player === reproduces?.replay?.player) ??
      run.reports.find(({ findings }) => findings.length > 0) ??
      run.reports[0],
  );
  const options = $derived(
    run.reports.map(({ id = '', player = '', at = run.start, outcome = 'unknown' }) => ({
      value: id,
      label: `${player} at ${formatDuration(Date.parse(at) - Date.parse(run.start))}: ${formatName(outcome)}`,
    })),
  );
</script>

<div class="sides">
  {#if reproduces}
    <div class="stack">
      <div class="row"><h2>Original</h2></div>
      <Evidence explanation={reproduces.original.explanation} of="original" />
    </div>
  {/if}
  <div class="stack">
    {#if reproduces ?? options.length > 1}
      <div class="row">
        {#if reproduces}
          <h2>Replay</h2>
          <span class="muted">
            {planted.length > 0 ? `with ${planted.join(' and ')} planted` : 'on the correct server'}
          </span>
        {/if}
        {#if options.length > 1}
          <Select
            label="Report"
            hideLabel
            {options}
            bind:value={() => shown?.id ?? '', (report) => route.set({ report })}
          />
        {/if}
      </div>
    {/if}
    {#if shown}
      <Evidence explanation={shown.explanation} of={reproduces && 'replay'} />
    {:else}
      <EmptyState icon={Wifi} title="No one dropped">
        Add a step with a fault such as <code>cut</code> under Scenario.
      </EmptyState>
    {/if}
  </div>
</div>

<style>
  .sides {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(min(420px, 100%), 1fr));
    align-items: start;
    gap: var(--space-4);
  }

  .row {
    min-height: var(--control-height);
  }
</style>
