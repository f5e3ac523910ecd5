<!-- @component An admin's button for letting phones on the local network in. It shows while they are. -->
<script lang="ts">
  import Smartphone from '@lucide/svelte/icons/smartphone';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Switch from '../../ui/Switch.svelte';
  import Invitation from './Invitation.svelte';

  const denied = access.denied('administer');
  const invitation = load<Schemas['PhoneInvitation']>(async (signal) =>
    denied ? { links: [] } : body(api.GET('/api/v1/phone', { signal })),
  );

  let showing = $state(false);

  const open = $derived(Boolean(invitation.data?.links.length));
  /** Where the switch stands: it moves at once, and goes back if the server refuses. */
  let wanted = $derived(open);

  const switching = new Action(
    async (to: boolean) => {
      wanted = to;
      invitation.data = await body(api.PUT('/api/v1/phone', { body: { open: to } }));
      invitation.reload(); // which overtakes a refresh that left before the switch moved
    },
    () => (wanted = open),
  );

  poll(invitation, 3000, () => open && !switching.busy); // it also closes by itself

  function show() {
    switching.error = undefined;
    invitation.reload();
    showing = true;
  }
</script>

<Button icon={Smartphone} {denied} onclick={show}>
  Connect a phone
  {#if open}<Badge tone="warn">Open</Badge>{/if}
</Button>

<Dialog title="Connect a phone" bind:open={showing}>
  <Loaded from={invitation}>
    {#snippet children({ links, expires_at })}
      <Switch
        label="Open to the local network"
        hint="Anyone on it can then reach your taps, and the console with a key. Use a network that you trust."
        bind:checked={() => wanted, switching.run}
      />
      {#if switching.error}<ErrorState error={switching.error} />{/if}
      {#if expires_at}<Invitation {links} expiresAt={expires_at} />{/if}
    {/snippet}
  </Loaded>
</Dialog>
