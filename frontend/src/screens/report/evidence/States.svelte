<!-- @component The player's state at each moment that the report knows, and what changed in between. -->
<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import Swords from '@lucide/svelte/icons/swords';
  import type { Schemas } from '../../../api/client';
  import Badge from '../../../ui/Badge.svelte';
  import Button from '../../../ui/Button.svelte';
  import Card from '../../../ui/Card.svelte';
  import { formatCount } from '../../../ui/format';
  import TextField from '../../../ui/TextField.svelte';
  import { formatOffset } from './axis';
  import Folded from './Folded.svelte';
  import StateTable from './StateTable.svelte';

  let { states, title }: { states: Schemas['DiagnoseStates']; title: string } = $props();

  const firstRows = 12;
  const moreRows = 100;

  let wanted = $state('');
  let limit = $state(firstRows);
  const rows = $derived(states.rows.filter((row) => row.path.toLowerCase().includes(wanted.toLowerCase())));
</script>

<Card {title} description={states.summary} flush>
  {#snippet actions()}
    {#if states.rows.length > firstRows}
      <TextField label="Find a path" hideLabel placeholder="Find a path" icon={Search} bind:value={wanted} />
    {/if}
  {/snippet}

  {#if states.rows.length > 0}<StateTable columns={states.columns} rows={rows.slice(0, limit)} />{/if}
  {#if rows.length > limit || wanted || states.more_rows}
    <div class="part row small muted">
      {formatCount(Math.min(limit, rows.length))} of {formatCount(states.rows.length, 'path')}.
      {#if states.more_rows}The JSON download has {formatCount(states.more_rows)} more.{/if}
      {#if rows.length > limit}<Button small onclick={() => (limit += moreRows)}>Show more paths</Button>{/if}
    </div>
  {/if}

  {#if states.changes.length > 0}
    <div class="part">
      <h3 class="small">Changed while away</h3>
      <Folded label="Changed while away" rows={states.changes}>
        {#snippet children(change)}
          <div class="change">
            <span class="numeric small muted">{formatOffset(change.at_ms)}</span>
            <span class="truncate" title={change.what}>{change.what}</span>
            {#if change.harmful}<Badge tone="warn" icon={Swords}>Harmful</Badge>{/if}
            <code class="muted truncate" title={change.patch}>{change.patch}</code>
          </div>
        {/snippet}
      </Folded>
    </div>
  {/if}
</Card>

<style>
  .part {
    padding: var(--space-2) var(--space-4);
    border-top: 1px solid var(--border);
  }

  .change {
    display: flex;
    align-items: center;
    gap: var(--space-2);
    padding-block: 2px;
  }

  .numeric {
    flex: 0 0 64px;
  }

  code {
    flex: 1;
    font-size: var(--text-xs);
  }
</style>
