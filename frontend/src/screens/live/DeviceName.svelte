<!-- @component Names the device that a tap's player connects from. -->
<script lang="ts">
  import Smartphone from '@lucide/svelte/icons/smartphone';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, type Schemas } from '../../api/client';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { taps } from '../connect/tap/taps.svelte';

  let { player }: { player: Schemas['Player'] } = $props();

  const address = $derived(player.attributes?.address);
  const name = $derived(taps.deviceName(player));

  let open = $state(false);
  let typed = $state('');

  const naming = new Action(async () => {
    const path = { source: sources.name, address: String(address) };
    await api.PUT('/api/v1/sources/{source}/devices/{address}', { params: { path }, body: { name: typed } });
    await taps.refresh();
    open = false;
  });
</script>

{#if typeof address === 'string'}
  <div class="row">
    <Button
      small
      icon={Smartphone}
      title="Name this device"
      denied={access.denied('test')}
      onclick={() => ([typed, open] = [name, true])}
    >
      {name || 'Name this device'}
    </Button>
  </div>

  <Dialog title="Name this device" bind:open onsubmit={naming.run}>
    <TextField
      label="Device name"
      hint="Every player who connects from {address} gets it, and so do their later reports."
      placeholder="Ana’s Pixel"
      maxlength={60}
      bind:value={typed}
    />
    {#if naming.error}<ErrorState error={naming.error} />{/if}
    {#snippet actions()}
      <Button onclick={() => (open = false)}>Cancel</Button>
      <Button type="submit" variant="primary" busy={naming.busy}>Save</Button>
    {/snippet}
  </Dialog>
{/if}
