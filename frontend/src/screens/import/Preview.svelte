<!-- @component How a file will be read: what becomes of its columns, what it lacks, and its first rows. -->
<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { inFormWords } from '../../api/errors';
  import { formatDuration } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import Problems from './Problems.svelte';
  import SmallTable from './SmallTable.svelte';

  let { preview, name }: { preview: Schemas['LogsPreview']; name: string } = $props();

  // In UTC, as the file's own digits then show whether its zone was understood.
  const inUTC = (at?: string) => at?.slice(0, 19).replace('T', ' ');

  const rows = $derived<Record<string, string | undefined>[]>(
    preview.events?.map(({ at, step, player, match, session, reason }) => ({
      'at (UTC)': inUTC(at),
      step,
      player,
      match,
      session,
      reason,
    })) ??
      (preview.reports ?? []).map(({ at, player, match, outcome, reason, gap_ms, message, attributes }) => ({
        'at (UTC)': inUTC(at),
        player,
        match,
        outcome,
        reason,
        gap: gap_ms === undefined ? undefined : formatDuration(gap_ms),
        message,
        attributes: Object.entries(attributes ?? {})
          .map(([key, value]) => `${key}=${String(value)}`)
          .join(' '),
      })),
  );
  const fields = $derived(Object.keys(rows[0] ?? {}).filter((field) => rows.some((row) => row[field])));
</script>

{#if preview.columns}
  <ul class="columns small" aria-label="Columns of {name}">
    {#each preview.columns as column (column)}
      <li>
        {column.name} →
        {#if column.field}
          <code>{column.field}</code>
        {:else}
          <span class="muted">{column.attribute ? 'attribute' : 'left out'}</span>
        {/if}
        {#if column.note}<span class="muted">({column.note})</span>{/if}
      </li>
    {/each}
  </ul>
{/if}
{#if preview.missing}
  <Notice tone="warn">Not found: {preview.missing.join(', ')}.</Notice>
{/if}
{#if rows.length > 0}
  <SmallTable label="The first {preview.holds} of {name}">
    <thead>
      <tr>
        {#each fields as field (field)}<th>{field}</th>{/each}
      </tr>
    </thead>
    <tbody>
      {#each rows as row (row)}
        <tr>
          {#each fields as field (field)}<td class="truncate">{row[field]}</td>{/each}
        </tr>
      {/each}
    </tbody>
  </SmallTable>
{/if}
<Problems problems={preview.problems ?? []} {name} />
{#each preview.notes ?? [] as note (note)}<p class="small muted">{inFormWords(note)}</p>{/each}

<style>
  .columns {
    display: flex;
    flex-wrap: wrap;
    gap: var(--space-1);
    padding: 0;
    list-style: none;
  }

  li {
    padding: 2px var(--space-2);
    border: 1px solid var(--border);
    border-radius: var(--radius);
    overflow-wrap: anywhere;
  }
</style>
