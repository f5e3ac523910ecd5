<script lang="ts">
  import EqualNot from '@lucide/svelte/icons/equal-not';
  import type { Schemas } from '../../../api/client';
  import Badge from '../../../ui/Badge.svelte';

  interface Props {
    columns: Schemas['DiagnoseStateColumn'][];
    rows: Schemas['DiagnoseStateRow'][];
  }

  let { columns, rows }: Props = $props();
</script>

{#snippet cell(value: string | undefined, short?: string)}
  {#if value}<code title={value}>{short ?? value}</code>{:else}<em>absent</em>{/if}
{/snippet}

<table class="table wraps">
  <thead>
    <tr>
      <th>Path</th>
      {#each columns as column (column.name)}
        <th>
          {column.title}
          {#if column.tick !== undefined}<div class="tick">tick {column.tick}</div>{/if}
        </th>
      {/each}
    </tr>
  </thead>
  <tbody>
    {#each rows as row (row.path)}
      <tr class={{ differs: row.differs }}>
        <th scope="row" class="wide">
          {#if row.differs}<EqualNot size={13} role="img" aria-label="Differs:" />{/if}
          <code>{row.path || '(whole state)'}</code>
          {#if row.ignored}<Badge>Ignored</Badge>{/if}
        </th>
        {#if row.varies || row.differs}
          {#each row.values as value, index (index)}
            <td
              data-label={columns[index]?.title}
              class={[columns[index]?.name, { muted: !value || value === row.values[index - 1] }]}
            >
              {@render cell(value, row.short?.[index])}
            </td>
          {/each}
        {:else}
          <td class="muted" colspan={columns.length}>
            <div class="same">
              {@render cell(row.values[0])}{#if columns.length > 1}<span>unchanged</span>{/if}
            </div>
          </td>
        {/if}
      </tr>
    {/each}
  </tbody>
</table>

<style>
  table {
    table-layout: fixed;
  }

  th,
  td {
    padding: 5px var(--space-2);
    overflow-wrap: anywhere;
    vertical-align: top;
  }

  th:first-child {
    width: 26%;
    padding-left: var(--space-4);
  }

  thead th {
    white-space: normal;
  }

  .tick,
  .same span,
  em {
    font-size: var(--text-xs);
    font-weight: 400;
  }

  td code {
    display: -webkit-box;
    overflow: hidden;
    -webkit-box-orient: vertical;
    -webkit-line-clamp: 4;
    line-clamp: 4;
  }

  .same {
    display: flex;
    align-items: baseline;
    gap: var(--space-3);
  }

  .same span {
    flex: none;
  }

  th > :global(svg) {
    vertical-align: -2px;
  }

  .differs th {
    box-shadow: inset 2px 0 var(--mark-bad);
    color: var(--bad);
  }

  .differs .expected {
    color: var(--text);
    font-weight: 600;
  }

  .differs .restored {
    background: var(--bad-soft);
    color: var(--bad);
    font-weight: 600;
  }

  @container table (max-width: 640px) {
    .differs th {
      box-shadow: none;
    }
  }
</style>
