<!-- @component Who has lately dropped a player or planted a bug in this source. -->
<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Time from '../../ui/Time.svelte';

  const params = { path: { source: sources.name } };
  const actions = load((signal) => body(api.GET('/api/v1/sources/{source}/actions', { params, signal })));
</script>

<Loaded from={actions}>
  {#snippet children({ items })}
    {#if items.length === 0}
      <p class="muted">No one has dropped a player or planted a bug here yet.</p>
    {:else}
      <table class="table">
        <thead><tr><th>When</th><th>Who</th><th>What</th><th>On</th></tr></thead>
        <tbody>
          {#each items as action (action)}
            <tr>
              <td class="muted"><Time at={action.at} /></td>
              <td>{action.author}</td>
              <td>{action.what}</td>
              <td>{action.player ?? `Match ${action.match ?? ''}`}</td>
            </tr>
          {/each}
        </tbody>
      </table>
    {/if}
  {/snippet}
</Loaded>
