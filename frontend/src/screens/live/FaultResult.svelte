<!-- @component What the server says has come of a fault: a countdown, then the report of each of its drops. -->
<script lang="ts">
  import { formatClock, formatCountdown, formatName } from '../../ui/format';
  import Spinner from '../../ui/Spinner.svelte';
  import CancelFault from './CancelFault.svelte';
  import CaptureSummary from './CaptureSummary.svelte';
  import type { Injected, Injections } from './injections.svelte';

  let { fault, injections }: { fault: Injected; injections: Injections } = $props();

  const mostShown = 8;

  const { state: progress, ends_at, cancelled_by, drops } = $derived(fault.result);
  const named = $derived(!injections.target.player);
  // A drop that has no report yet is covered by the line of progress.
  const listed = $derived(drops.filter((drop) => drop.report ?? drop.state === 'deleted'));
</script>

<div class="result stack" role="group" aria-label="Result of {fault.what}">
  <p class="small muted numeric">
    {formatName(fault.what)}, by {fault.author} at {formatClock(fault.at)}.
    {#if cancelled_by && progress !== 'running'}Cancelled by {cancelled_by}.{/if}
  </p>
  {#if progress !== 'over' && injections.actions.error}
    <p class="small muted">How it stands now is not known.</p>
  {:else if ends_at}
    <div class="row small numeric">
      <Spinner /><span>{formatCountdown(Date.parse(ends_at) - injections.now)} to go</span>
      <CancelFault id={fault.fault_id} ondone={injections.actions.reload} />
    </div>
  {:else if progress === 'waiting'}
    <p class="row small"><Spinner />Waiting for the outcome</p>
  {:else if drops.length === 0}
    <p class="small">It caused no drop, so there is no report.</p>
  {/if}
  {#each listed.slice(0, mostShown) as { report, state, ...drop }, index (report ?? index)}
    {#if report}
      <CaptureSummary capture={{ id: report, ...drop }} open={state === 'open'} {named} />
    {:else}
      <p class="small">
        {named ? drop.player : 'The player'} dropped, and the report has since been deleted.
      </p>
    {/if}
  {/each}
  {#if listed.length > mostShown}<p class="small muted">The rest are in the Inbox.</p>{/if}
</div>

<style>
  .result {
    gap: var(--space-2);
    padding: var(--space-2) 10px;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--page);
    overflow-wrap: anywhere;
  }

  span {
    flex: 1;
  }
</style>
