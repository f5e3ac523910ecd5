<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Plus from '@lucide/svelte/icons/plus';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatDateTime, formatName } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import Time from '../../ui/Time.svelte';
  import { toast } from '../../ui/toast.svelte';
  import NewKey from './NewKey.svelte';

  const keys = load((signal) => body(api.GET('/api/v1/keys', { signal })));

  let adding = $state(false);
  /** The name of the key whose revocation is being confirmed. */
  let doomed = $state('');

  const revoking = new Action(async () => {
    await api.DELETE('/api/v1/keys/{name}', { params: { path: { name: doomed } } });
    toast(`The key ${doomed} is revoked.`);
    doomed = '';
    keys.reload();
  });
</script>

<Card title="Keys" description="One for each person, game server and game. History shows a key’s name." flush>
  {#snippet actions()}<Button variant="primary" icon={Plus} onclick={() => (adding = true)}>
      New key
    </Button>{/snippet}
  <Loaded from={keys}>
    {#snippet children({ items })}
      {#if items.length === 0}
        <EmptyState icon={KeyRound} title="No keys yet">
          Only the sign-in link that Rejoin prints opens this console. Make a key to let a teammate or a game
          in.
        </EmptyState>
      {:else}
        <table class="table">
          <thead>
            <tr>
              <th>Name</th><th>Role</th><th>Source</th><th>Made</th><th>Expires</th>
              <th><span class="visually-hidden">Actions</span></th>
            </tr>
          </thead>
          <tbody>
            {#each items as { name, role, source, created_at, expires_at } (name)}
              <tr>
                <th scope="row"><strong>{name}</strong></th>
                <td><Badge>{formatName(role)}</Badge></td>
                <td class={{ muted: !source }}>{source ?? 'All'}</td>
                <td class="muted"><Time at={created_at} /></td>
                <td class="muted">{expires_at ? formatDateTime(expires_at) : 'Never'}</td>
                <td class="numeric">
                  <Button small label="Revoke {name}" onclick={() => (doomed = name)}>Revoke</Button>
                </td>
              </tr>
            {/each}
          </tbody>
        </table>
      {/if}
    {/snippet}
  </Loaded>
</Card>

<NewKey bind:open={adding} onmade={keys.reload} />

<Dialog title="Revoke {doomed}?" bind:open={() => doomed !== '', () => (doomed = '')} onsubmit={revoking.run}>
  <p>Whoever holds this key loses access at once. That cannot be undone.</p>
  {#if revoking.error}<ErrorState error={revoking.error} />{/if}
  {#snippet actions()}
    <Button onclick={() => (doomed = '')}>Cancel</Button>
    <Button type="submit" variant="danger" busy={revoking.busy}>Revoke key</Button>
  {/snippet}
</Dialog>
