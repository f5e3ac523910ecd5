<script lang="ts">
  import Trash from '@lucide/svelte/icons/trash';
  import { Action } from '../../api/action.svelte';
  import { api, ApiError, body, type Schemas } from '../../api/client';
  import Button from '../../ui/Button.svelte';
  import CodeBlock from '../../ui/CodeBlock.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatCount } from '../../ui/format';
  import { toastError } from '../../ui/toast.svelte';
  import { toastErasure } from '../settings/erasure';

  let { q, ondeleted }: { q: string; ondeleted: () => unknown } = $props();

  let open = $state(false);
  let counted = $state.raw<Schemas['Deletion'] & { q: string }>({ q: '', count: 0, through: 0 });

  async function count(q: string) {
    counted = { q, ...(await body(api.GET('/api/v1/deletions/preview', { params: { query: { q } } }))) };
  }

  const counting = new Action(async () => {
    await count(q);
    deleting.error = undefined;
    open = true;
  }, toastError);

  async function recountAfterConflict(error: unknown): Promise<never> {
    if (!(error instanceof ApiError && error.status === 409)) throw error;
    await count(counted.q);
    throw new Error('The matching reports changed meanwhile, so none was deleted. This is the new count.');
  }

  const deleting = new Action(async () => {
    const erasure = await body(api.DELETE('/api/v1/reports', { params: { query: counted } })).catch(
      recountAfterConflict,
    );
    toastErasure(`Deleted ${formatCount(erasure.reports, 'report')}.`, erasure);
    open = false;
    ondeleted();
  });
</script>

<Button icon={Trash} busy={counting.busy} onclick={counting.run}>Delete</Button>

<Dialog title="Delete the matching reports" bind:open onsubmit={deleting.run}>
  <p>This search matches <strong>{formatCount(counted.count, 'report')}</strong>:</p>
  <CodeBlock wrap label="Search" code={counted.q} />
  <p class="muted">This cannot be undone. Reports that arrive from now on are kept.</p>
  {#if deleting.error}<ErrorState error={deleting.error} />{/if}
  {#snippet actions()}
    <Button onclick={() => (open = false)}>Cancel</Button>
    <Button type="submit" variant="danger" disabled={counted.count === 0} busy={deleting.busy}>
      Delete {formatCount(counted.count, 'report')}
    </Button>
  {/snippet}
</Dialog>
