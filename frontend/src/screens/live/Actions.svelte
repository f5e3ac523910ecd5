<!-- @component Who has dropped a player or planted a bug in this source, and what came of it. -->
<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import { reportHref } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import { formatCount, formatName } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import Time from '../../ui/Time.svelte';
  import CancelFault from './CancelFault.svelte';
  import { isInjected, type Injected } from './injections.svelte';

  const limit = 20;
  const mostLinks = 3;

  /** The cursor of each page after the first, up to the one on show. */
  let cursors = $state.raw<string[]>([]);

  const actions = load(
    async (signal) => {
      const skipped = cursors.length * limit;
      const params = {
        path: { source: sources.name },
        query: { limit, cursor: Number(cursors.at(-1) ?? 0) },
      };
      return { skipped, ...(await body(api.GET('/api/v1/sources/{source}/actions', { params, signal }))) };
    },
    { keep: true },
  );
  poll(actions, 2000);
</script>

{#snippet result({ fault_id, result: { state, drops, cancelled_by } }: Injected)}
  <div class="row result">
    {#if state === 'running'}
      Running <CancelFault id={fault_id} ondone={actions.reload} />
    {:else if state === 'waiting'}
      Waiting for the outcome
    {:else}
      {#each drops.slice(0, mostLinks) as { player, report, outcome = '', findings = [] }, index (index)}
        {#if report}<a href={reportHref(report)}>
            {drops.length > 1 ? `${player}: ` : ''}{[outcome, ...findings.slice(0, 1)]
              .map(formatName)
              .join(' · ')}
          </a>{:else}Report deleted{/if}
      {:else}
        No drop
      {/each}
      {#if drops.length > mostLinks}<span class="muted">and more</span>{/if}
      {#if cancelled_by}<span class="muted">Cancelled by {cancelled_by}</span>{/if}
    {/if}
  </div>
{/snippet}

<Loaded from={actions}>
  {#snippet children({ items, total, next, skipped })}
    {#if total === 0}
      <p class="muted">No one has dropped a player or planted a bug here yet.</p>
    {:else}
      <div>
        <table class="table wraps">
          <thead><tr><th>When</th><th>Who</th><th>What</th><th>On</th><th>Result</th></tr></thead>
          <tbody>
            {#each items as action, index (action.fault_id ?? index)}
              <tr>
                <td class="muted"><Time at={action.at} /></td>
                <td>{action.author}</td>
                <td class="wide">{action.recipe ? `${action.recipe} (${action.what})` : action.what}</td>
                <td data-label="On">{action.player ?? `Match ${action.match ?? ''}`}</td>
                <td>
                  {#if isInjected(action)}{@render result(action)}{/if}
                </td>
              </tr>
            {/each}
          </tbody>
        </table>
      </div>
      {#if next || skipped}
        <nav class="row" aria-label="Pages" data-repeats>
          <span class="small muted numeric">
            {formatCount(skipped + 1)} to {formatCount(skipped + items.length)} of {formatCount(total)}
          </span>
          <Button disabled={!skipped} onclick={() => (cursors = cursors.slice(0, -1))}>Newer</Button>
          <Button disabled={!next} onclick={() => (cursors = [...cursors.slice(0, skipped / limit), next])}>
            Older
          </Button>
        </nav>
      {/if}
    {/if}
  {/snippet}
</Loaded>

<style>
  [data-label] {
    min-width: 19ch;
    overflow-wrap: anywhere;
  }

  .result {
    gap: 0 var(--space-2);
  }

  nav span {
    flex: 1;
  }
</style>
