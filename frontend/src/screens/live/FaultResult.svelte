<!-- @component What came of pressing a button: a countdown, then the report of each drop that it caused. -->
<script lang="ts">
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatCountdown } from '../../ui/format';
  import Spinner from '../../ui/Spinner.svelte';
  import CaptureSummary from './CaptureSummary.svelte';
  import { capturesOf, type FaultRuns } from './faultRuns.svelte';

  let { runs, button }: { runs: FaultRuns; button: string } = $props();

  /** Time for a client to retry once its network is back. */
  const settleMs = 5000;
  const mostShown = 8;

  const run = $derived(runs.of(button));
  const { player, match, now, captures: recent } = $derived(runs.subject);
  const captures = $derived(run ? capturesOf(run, recent) : []);
  const left = $derived(run?.injected ? Date.parse(run.injected.at) + (run.fault.for_ms ?? 0) - now : 0);
  const away = $derived(player ? player.status === 'away' : Boolean(match?.away));
</script>

{#if run?.error}
  <ErrorState error={run.error} />
{:else if run}
  <div class="result stack">
    {#each captures.slice(0, mostShown) as capture (capture.id)}
      <CaptureSummary {capture} named={!player} />
    {:else}
      <p class="row small muted numeric">
        {#if left > 0}
          <Spinner />{formatCountdown(left)} to go
        {:else if away || left > -settleMs}
          <Spinner />Waiting for the outcome
        {:else}
          No drop was seen, so there is no report.
        {/if}
      </p>
    {/each}
    {#if captures.length > mostShown}<p class="small muted">The rest are in the Inbox.</p>{/if}
  </div>
{/if}

<style>
  .result {
    padding: var(--space-2) 10px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--page);
  }
</style>
