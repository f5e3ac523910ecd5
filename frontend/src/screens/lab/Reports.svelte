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
    reproduces?: { original: Schemas['ExplainedReport']; replay: Schemas['Report'] | undefined };
  }

  let { run, reproduces }: Props = $props();

  const planted = $derived(run.withoutBugs ? [] : run.bugs);
  /** A sweep's cell asks for the report of the gap, and no other may stand in for it. */
  const wantsGap = $derived(route.param('report') === 'gap');
  const asked = $derived(
    run.reports.find(({ id }) => id === (wantsGap ? run.gap?.report : route.param('report'))),
  );
  // A variation may change the replay's id, but not whose report it is.
  const usual = $derived(
    run.reports.find(({ id }) => id === reproduces?.replay?.id) ??
      run.reports.find(({ player }) => player === reproduces?.replay?.player) ??
      run.reports.find(
        ({ player, outcome }) => player === run.endings[0]?.players[0] && outcome === run.endings[0]?.outcome,
      ) ??
      run.reports[0],
  );
  const shown = $derived(asked ?? (wantsGap && run.gap ? undefined : usual));
  const canChoose = $derived(run.reports.length > (shown ? 1 : 0));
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
    {#if reproduces ?? canChoose}
      <div class="row">
        {#if reproduces}
          <h2>Replay</h2>
          <span class="muted">
            {planted.length > 0 ? `with ${planted.join(' and ')} planted` : 'on the correct server'}
          </span>
        {/if}
        {#if canChoose}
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
    {:else if canChoose}
      <EmptyState icon={Wifi} title="The gap dropped no one">
        Other steps did, and their reports are listed above.
      </EmptyState>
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
