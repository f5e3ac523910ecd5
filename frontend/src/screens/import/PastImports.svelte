<!-- @component The imports that changed something, each of which can be undone. -->
<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatCount } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import Time from '../../ui/Time.svelte';
  import SmallTable from './SmallTable.svelte';

  type Past = Schemas['InboxPastImport'];

  let { onundone }: { onundone: () => void } = $props();

  const imports = load((signal) => body(api.GET('/api/v1/imports', { signal })));
  export const reload = imports.reload;

  let asked = $state<number>();
  let undone = $state.raw<Schemas['HubUndoneImport']>();

  const undo = new Action(async (id: number) => {
    undone = undefined;
    undone = await body(api.DELETE('/api/v1/imports/{id}', { params: { path: { id } } }));
    imports.reload();
    onundone();
    await sources.refresh();
  });

  const effect = ({ holds, added, replaced }: Past) =>
    formatCount(added, holds === 'events' ? 'event' : 'report') +
    (replaced ? `, ${formatCount(replaced)} replaced` : '');
</script>

{#if imports.error}<ErrorState error={imports.error} retry={imports.reload} />{/if}
{#if imports.data?.items.length}
  <h3>Past imports</h3>
  <SmallTable wraps label="Past imports">
    <thead>
      <tr>
        <th>File</th><th>Source</th><th>Added</th><th>When</th>
        <th><span class="visually-hidden">Undo</span></th>
      </tr>
    </thead>
    <tbody>
      {#each imports.data.items as past (past.id)}
        <tr>
          <th scope="row" class="wide truncate" title={past.name}>
            {past.name}
            {#if !past.finished}<span class="muted">(unfinished)</span>{/if}
          </th>
          <td>{past.source ?? 'as each row said'}</td>
          <td>{effect(past)}</td>
          <td><Time at={past.at} /></td>
          <td class="numeric">
            <Button
              small
              variant={asked === past.id ? 'danger' : 'quiet'}
              denied={access.denied('test')}
              busy={undo.busy && asked === past.id}
              onclick={() => (asked === past.id ? undo.run(past.id) : (asked = past.id))}
            >
              {asked === past.id ? 'Remove them' : 'Undo'}
            </Button>
          </td>
        </tr>
      {/each}
    </tbody>
  </SmallTable>
{/if}
{#if undo.error}<ErrorState error={undo.error} />{/if}
{#if undone?.expired}
  <Notice tone="warn">
    {formatCount(undone.expired, 'event')} of {undone.name} had left the journal, so the reports made of them stay.
  </Notice>
{:else if undone}
  <Notice tone="good">The import of {undone.name} is undone.</Notice>
{/if}
