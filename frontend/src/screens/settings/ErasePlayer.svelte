<script lang="ts">
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatCount } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { pendingErasure, toastErasure } from './erasure';

  let open = $state(false);
  let player = $state('');

  const erasures = load((signal) => body(api.GET('/api/v1/erasures', { signal })));
  poll(erasures, 2000, () => erasures.data?.pending === true);

  const erasing = new Action(async () => {
    const erasure = await body(api.POST('/api/v1/erasures', { body: { player } }));
    toastErasure(`Erased ${formatCount(erasure.reports, 'report')} of ${player}.`, erasure);
    erasures.reload();
    [open, player] = [false, ''];
  });
</script>

<Card title="A player’s data">
  <div class="row">
    <Button variant="danger" onclick={() => (open = true)}>Erase a player</Button>
    <p class="small muted">Removes their reports from every source.</p>
  </div>
  {#if erasures.data?.pending}<Notice>{pendingErasure}</Notice>{/if}
</Card>

<Dialog title="Erase a player" bind:open onsubmit={erasing.run}>
  <TextField label="Player" hint="Their exact id. This cannot be undone." required mono bind:value={player} />
  {#if erasing.error}<ErrorState error={erasing.error} />{/if}
  {#snippet actions()}
    <Button onclick={() => (open = false)}>Cancel</Button>
    <Button type="submit" variant="danger" busy={erasing.busy}>Erase for good</Button>
  {/snippet}
</Dialog>
