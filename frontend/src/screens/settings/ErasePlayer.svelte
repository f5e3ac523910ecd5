<script lang="ts">
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatCount } from '../../ui/format';
  import TextField from '../../ui/TextField.svelte';
  import { toast } from '../../ui/toast.svelte';

  let open = $state(false);
  let player = $state('');

  const erasing = new Action(async () => {
    const { reports } = await body(api.POST('/api/v1/erasures', { body: { player } }));
    toast(`Erased ${formatCount(reports, 'report')} of ${player}.`);
    [open, player] = [false, ''];
  });
</script>

<Card title="A player’s data">
  <div class="row">
    <Button variant="danger" onclick={() => (open = true)}>Erase a player</Button>
    <p class="small muted">Removes their reports from every source.</p>
  </div>
</Card>

<Dialog title="Erase a player" bind:open onsubmit={erasing.run}>
  <TextField label="Player" hint="Their exact id. This cannot be undone." required mono bind:value={player} />
  {#if erasing.error}<ErrorState error={erasing.error} />{/if}
  {#snippet actions()}
    <Button onclick={() => (open = false)}>Cancel</Button>
    <Button type="submit" variant="danger" busy={erasing.busy}>Erase for good</Button>
  {/snippet}
</Dialog>
