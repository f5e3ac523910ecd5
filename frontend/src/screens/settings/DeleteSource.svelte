<script lang="ts">
  import { Action } from '../../api/action.svelte';
  import { api, body, type Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatCount } from '../../ui/format';
  import TextField from '../../ui/TextField.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import { toastErasure } from './erasure';

  const name = sources.name;
  const params = { path: { source: name } };

  let open = $state(false);
  let typed = $state('');
  let usage = $state.raw<Schemas['InboxUsage']>();

  const counting = new Action(async () => {
    ({ usage } = await body(api.GET('/api/v1/sources/{source}', { params })));
    [open, typed, deleting.error] = [true, '', undefined];
  }, toastError);

  const deleting = new Action(async () => {
    const erasure = await body(api.DELETE('/api/v1/sources/{source}', { params }));
    toastErasure(`Deleted ${name} and its ${formatCount(erasure.reports, 'report')}.`, erasure);
    open = false;
    route.set({ source: '' });
    await sources.refresh();
  });
</script>

<Card title="This source">
  <div class="row">
    <Button variant="danger" busy={counting.busy} onclick={counting.run}>Delete {name}</Button>
    <p class="small muted">Removes its reports, issues, events, policy, tap and keys.</p>
  </div>
</Card>

<Dialog title="Delete {name}" bind:open onsubmit={deleting.run}>
  {#if usage}
    <p>
      It holds {formatCount(usage.captures, 'capture')} and {formatCount(usage.filed, 'filed report')}. Its
      keys stop working, also in games that have shipped. This cannot be undone.
    </p>
  {/if}
  <TextField label="Type its name to confirm" required mono autocapitalize="off" bind:value={typed} />
  {#if deleting.error}<ErrorState error={deleting.error} />{/if}
  {#snippet actions()}
    <Button onclick={() => (open = false)}>Cancel</Button>
    <Button type="submit" variant="danger" disabled={typed.trim() !== name} busy={deleting.busy}>
      Delete for good
    </Button>
  {/snippet}
</Dialog>
