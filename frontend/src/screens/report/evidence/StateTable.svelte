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

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a box that scrolls must take focus) -->
<div class="scroller" tabindex="0" role="group" aria-label="State by path">
  <table class="table">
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
          <th scope="row">
            {#if row.differs}<EqualNot size={13} role="img" aria-label="Differs:" />{/if}
            <code>{row.path || '(whole state)'}</code>
            {#if row.ignored}<Badge>Ignored</Badge>{/if}
          </th>
          {#each row.values as value, index (index)}
            <td class={[columns[index]?.name, { muted: !value || value === row.values[index - 1] }]}>
              {#if value}<code title={value}>{value}</code>{:else}<span title="Absent">–</span>{/if}
            </td>
          {/each}
        </tr>
      {/each}
    </tbody>
  </table>
</div>

<style>
  .scroller {
    overflow-x: auto;
    outline-offset: -2px;
  }

  th,
  td {
    padding: 5px var(--space-2);
    vertical-align: top;
  }

  th:first-child {
    padding-left: var(--space-4);
  }

  thead th {
    white-space: normal;
  }

  .tick {
    font-size: var(--text-xs);
    font-weight: 400;
  }

  code {
    display: inline-block;
    max-width: 28ch;
    max-height: 4.5em;
    overflow: hidden;
    overflow-wrap: break-word;
    vertical-align: top;
  }

  th > :global(svg) {
    vertical-align: -1px;
  }

  .differs th {
    box-shadow: inset 2px 0 var(--mark-bad);
    color: var(--bad);
    white-space: nowrap;
  }

  .differs th code {
    white-space: normal;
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
</style>
