<!-- @component Whether a report was reproduced, and what each server made of the same faults. -->
<script lang="ts">
  import Equal from '@lucide/svelte/icons/equal';
  import type { Schemas } from '../../api/client';
  import Badge from '../../ui/Badge.svelte';
  import { formatCount, formatName } from '../../ui/format';
  import StateBadge from '../../ui/StateBadge.svelte';
  import Verdict from '../report/evidence/Verdict.svelte';

  let { found }: { found: Schemas['LabReproduction'] } = $props();
</script>

<Verdict sentence={found.verdict}>
  <StateBadge
    state={found.reproduced ? 'passed' : 'unknown'}
    label={found.reproduced ? 'Reproduced' : 'Nearest miss'}
  />
  {#snippet footnote()}
    {#if found.guessed.length > 0}
      <p class="small muted">
        Guessed, since the report does not show them:
        {found.guessed
          .map(
            ({ step, field, value }) =>
              `${step ? `step ${step} ` : ''}${formatName(field).toLowerCase()} ${value}`,
          )
          .join(', ')}.
      </p>
    {/if}
    <details>
      <summary class="small muted">The same faults on {formatCount(found.trials.length, 'server')}</summary>
      <table class="table">
        <thead><tr><th>Planted bug</th><th>Outcome</th><th>Findings</th></tr></thead>
        <tbody>
          {#each found.trials as { bugs, outcome, findings, same }, index (index)}
            <tr>
              <th scope="row">
                {#if bugs.length > 0}<code>{bugs.join(', ')}</code>{:else}None: the correct server{/if}
              </th>
              <td><StateBadge state={outcome} /></td>
              <td>
                {findings.map(formatName).join(', ') || 'None'}
                {#if same}<Badge tone="accent" icon={Equal}>Same as the original</Badge>{/if}
              </td>
            </tr>
          {/each}
        </tbody>
      </table>
    </details>
  {/snippet}
</Verdict>

<style>
  summary {
    cursor: pointer;
  }

  th,
  td {
    padding: var(--space-1) var(--space-4) var(--space-1) 0;
  }
</style>
