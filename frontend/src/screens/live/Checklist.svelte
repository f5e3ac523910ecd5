<!-- @component Runs the built-in checks on a tap's player, and shows the scorecard as it fills. -->
<script lang="ts">
  import ListChecks from '@lucide/svelte/icons/list-checks';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import { reportHref, route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import { formatName } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import Spinner from '../../ui/Spinner.svelte';
  import StateBadge from '../../ui/StateBadge.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import StagedReport from './StagedReport.svelte';

  let { player }: { player: Schemas['Player'] } = $props();

  const checklists = '/api/v1/sources/{source}/checklists';
  const path = { source: sources.name };
  const refreshMs = 1000;

  const runs = load((signal) => body(api.GET(checklists, { params: { path }, signal })));
  const run = $derived(runs.data?.items.findLast(({ players }) => players.includes(player.id)));
  const running = $derived(run?.running ?? false);
  const passed = $derived(run?.checks.filter(({ state }) => state === 'passed').length);

  // Another viewer may start a run at any time.
  poll(runs, refreshMs);

  const toggling = new Action(async () => {
    if (running) await api.DELETE(checklists, { params: { path, query: { player: player.id } } });
    else await api.POST(checklists, { params: { path }, body: { player: player.id } });
    runs.reload();
  }, toastError);

  const confirming = new Action(async (newcomer: string) => {
    await api.POST(`${checklists}/continue`, { params: { path }, body: { player: player.id, as: newcomer } });
    route.set({ player: newcomer });
    runs.reload();
  }, toastError);

  const denied = $derived(
    access.denied('test') ??
      (running || player.status === 'connected' ? undefined : 'The player must be connected.'),
  );
</script>

<div class="stack">
  <div class="row">
    <Button
      variant={running ? 'default' : 'primary'}
      icon={running ? undefined : ListChecks}
      busy={toggling.busy}
      {denied}
      onclick={toggling.run}
    >
      {running ? 'Stop the checklist' : 'Run the checklist on this player'}
    </Button>
    {#if run && !run.report}<span class="small muted" role="status">
        {passed} of {run.checks.length} passed
      </span>{/if}
  </div>
  {#if run}
    {#if run.problem}<Notice tone="warn">It ended early: {run.problem}.</Notice>{/if}
    {#if run.report}<StagedReport report={run.report} found={run.reproduction} />{/if}
    <ol aria-label="Checks">
      {#each run.checks as { name, state, failures = [], unproven = [], proved = [], reports = [] }, line (line)}
        <li>
          <div class="row">
            <span class={['name', { muted: state === 'pending' }]}>{formatName(name)}</span>
            {#each reports as id (id)}<a class="small" href={reportHref(id)}>Report</a>{/each}
            {#if state === 'passed' || state === 'failed' || state === 'unproven'}
              <StateBadge {state} />
            {:else if state !== 'pending'}
              <Spinner />
            {/if}
          </div>
          {#if state === 'rejoin'}
            {#each run.newcomers ?? [] as newcomer (newcomer)}
              <Notice tone="accent">
                <strong>{newcomer}</strong> has joined from the same IP address. Is that this device?
                {#snippet actions()}
                  <Button small denied={access.denied('test')} onclick={() => confirming.run(newcomer)}>
                    Yes, drop them
                  </Button>
                {/snippet}
              </Notice>
            {:else}
              <p class="small">Join the game again on the device to go on.</p>
            {/each}
          {/if}
          {#each [...failures, ...unproven, ...proved] as sentence, i (i)}<p class="small muted">
              {sentence}
            </p>{/each}
        </li>
      {/each}
    </ol>
  {:else}
    <p class="small muted">
      Drops this player in each way that a network can, and judges how the game recovers. It takes a few
      minutes, and a check may cost them their slot.
    </p>
  {/if}
</div>

<style>
  ol {
    padding: 0;
    list-style: none;
  }

  li {
    padding: var(--space-2) 0;
    border-top: 1px solid var(--border);
  }

  .name {
    flex: 1;
    line-height: 22px;
  }
</style>
