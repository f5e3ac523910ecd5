<script lang="ts">
  import KeyRound from '@lucide/svelte/icons/key-round';
  import Plus from '@lucide/svelte/icons/plus';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatDateTime, formatName } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Time from '../../ui/Time.svelte';
  import { toast } from '../../ui/toast.svelte';
  import NewKey from './NewKey.svelte';

  const keys = load((signal) => body(api.GET('/api/v1/keys', { signal })));
  poll(keys, 5000); // phones, commands and other admins make and end keys too

  let adding = $state(false);
  /** The name of the key whose revocation is being confirmed. */
  let toRevoke = $state('');

  const revoking = new Action(async () => {
    const name = toRevoke;
    await api.DELETE('/api/v1/keys/{name}', { params: { path: { name } } }).finally(keys.reload);
    toast(`The key ${name} is revoked.`);
    toRevoke = '';
  });

  function confirm(name: string) {
    [toRevoke, revoking.error] = [name, undefined];
  }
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
        <table class="table wraps">
          <thead>
            <tr>
              <th>Name</th><th>Role</th><th>Source</th><th>Made</th><th>Expires</th>
              <th><span class="visually-hidden">Actions</span></th>
            </tr>
          </thead>
          <tbody>
            {#each items as { name, role, source, created_at, expires_at } (name)}
              <tr>
                <th scope="row" class="wide"><strong>{name}</strong></th>
                <td><Badge>{formatName(role)}</Badge></td>
                <td class={{ muted: !source }} data-label="Source">{source ?? 'All'}</td>
                <td class="muted" data-label="Made"><Time at={created_at} /></td>
                <td class="muted" data-label="Expires">
                  {expires_at ? formatDateTime(expires_at) : 'Never'}
                </td>
                <td class="numeric wide">
                  <Button small label="Revoke {name}" onclick={() => confirm(name)}>Revoke</Button>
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

<Dialog
  title="Revoke {toRevoke}?"
  bind:open={() => toRevoke !== '', () => (toRevoke = '')}
  onsubmit={revoking.run}
>
  <p>Whoever holds this key loses access at once. That cannot be undone.</p>
  {#if toRevoke === access.me?.name}<Notice tone="warn">
      It is your own key: you will be signed out.
    </Notice>{/if}
  {#if revoking.error}<ErrorState error={revoking.error} />{/if}
  {#snippet actions()}
    <Button onclick={() => (toRevoke = '')}>Cancel</Button>
    <Button type="submit" variant="danger" busy={revoking.busy}>Revoke key</Button>
  {/snippet}
</Dialog>
