<!-- @component A sweep's outcomes, the longest value on top. Each cell opens its run. -->
<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import type { Schemas } from '../../api/client';
  import Badge from '../../ui/Badge.svelte';
  import { formatDuration, formatName } from '../../ui/format';
  import { lookOf } from '../../ui/states';
  import type { Variation } from './bench.svelte';

  interface Props {
    /** Names the policy value that the rows vary. */
    label: string;
    grid: { gaps_ms: number[]; values_ms: number[] };
    rows: Schemas['LabCell'][][];
    onopen: (variation: Variation) => void;
  }

  let { label, grid, rows, onopen }: Props = $props();

  function kindOf({ outcome, reason, bug, findings }: Schemas['LabCell']) {
    const why = bug ? findings.join(', ') : reason;
    const name = formatName(why ? `${outcome}: ${why}` : outcome);
    if (bug) return { name, ...lookOf('bug') };
    // A refusal with no bug behind it is the policy at work, so it is not drawn in red.
    if (outcome !== 'refused') return { name, ...lookOf(outcome) };
    return {
      name,
      tone: 'warn' as const,
      icon: reason === 'token_expired' ? KeyRound : lookOf(outcome).icon,
    };
  }

  const kinds = $derived(
    new Map(
      rows
        .flat()
        .map(kindOf)
        .map((kind) => [kind.name, kind]),
    ),
  );
  const lines = $derived(
    rows.map((cells, n) => ({ cells, value: formatDuration(grid.values_ms[n] ?? 0) })).reverse(),
  );
</script>

<div class="scrolls">
  <table class="small">
    <thead>
      <tr>
        <th scope="col">{label} \ gap</th>
        {#each grid.gaps_ms as gap, column (column)}<th scope="col">{formatDuration(gap)}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each lines as { cells, value }, line (line)}
        <tr>
          <th scope="row">{value}</th>
          {#each cells as cell, column (column)}
            {const kind = $derived(kindOf(cell))}
            {const about = $derived(
              `${label} ${value}, gap ${formatDuration(cell.variation.gap_ms ?? 0)}. ${kind.name}`,
            )}
            <td>
              <button
                type="button"
                onclick={() => onopen(cell.variation)}
                data-tone={kind.tone}
                title={about}
                aria-label={about}
              >
                <kind.icon size={15} aria-hidden="true" />
              </button>
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>
<div class="row">
  {#each kinds.values() as { name, tone, icon } (name)}<Badge {tone} {icon}>{name}</Badge>{/each}
  <span class="small muted">A cell writes its values into the scenario, and opens the run.</span>
</div>

<style>
  .scrolls {
    overflow-x: auto;
  }

  table {
    width: 100%;
    min-width: 680px;
    border-spacing: 3px;
    table-layout: fixed;
  }

  th {
    color: var(--text-muted);
    font-weight: 500;
  }

  th:first-child {
    position: sticky;
    left: 0;
    width: 96px;
    background: var(--surface);
    padding-right: var(--space-2);
    text-align: right;
  }

  td {
    padding: 0;
  }

  button {
    display: grid;
    width: 100%;
    padding: 0;
    border: 0;
    cursor: pointer;
    height: 40px;
    place-items: center;
    border-radius: 4px;
    background: color-mix(in srgb, var(--tone-mark) 12%, var(--tone-soft));
    color: var(--tone);
  }

  button:hover {
    box-shadow: inset 0 0 0 1px var(--tone-mark);
  }
</style>
