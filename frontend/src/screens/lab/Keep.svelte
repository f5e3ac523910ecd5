<!-- @component What can be done with a scenario beyond running it: play it in Live, download it, save it. -->
<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import CopyPlus from '@lucide/svelte/icons/copy-plus';
  import Download from '@lucide/svelte/icons/download';
  import Save from '@lucide/svelte/icons/save';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { ApiError } from '../../api/errors';
  import { saveFile } from '../../api/save';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import { toast, toastError } from '../../ui/toast.svelte';
  import type { Bench, Original } from './bench.svelte';
  import { addCase, caseHref, getCase, replaceCase, runCases } from './cases';

  let { bench, original = $bindable() }: { bench: Bench; original: Original } = $props();

  let deleting = $state(false);
  /** Why a save was refused, when someone else's came first. */
  let conflict = $state('');
  const denied = $derived(access.denied('test'));
  /** The id of the saved case that this is, if it is one. */
  const saved = $derived(original.etag && original.id);

  const play = new Action(async () => {
    const request = { yaml: await bench.settled(), without_bugs: bench.withoutBugs };
    const { match } = await body(api.POST('/api/v1/lab/performances', { body: request }));
    route.go(route.href('/live', { source: 'sim', match, q: match }));
  }, toastError);

  const download = new Action(async () => {
    const words = bench.run.data?.name.toLowerCase().match(/[a-z0-9]+/g) ?? ['scenario'];
    await saveFile(`${words.slice(0, 8).join('-')}.yaml`, await bench.settled());
  }, toastError);

  const saveApart = new Action(async () => {
    const { id } = await addCase(await bench.settled());
    bench.dropDraft();
    toast('Saved as a new case.');
    route.go(caseHref(id));
    await runCases(id);
  }, toastError);

  const saveOver = new Action(async (id: string) => {
    const yaml = await bench.settled();
    try {
      const { etag } = await replaceCase(id, bench.etag ?? '', yaml);
      original = { ...original, yaml, etag };
      bench.savedOver(yaml, etag);
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 412)) throw error;
      conflict = error.message;
      return;
    }
    toast('The case is saved.');
    await runCases(id);
  }, toastError);

  const showTheirs = new Action(async (id: string) => {
    const theirs = await getCase(id);
    bench.reset();
    original = theirs;
    conflict = '';
  }, toastError);

  const remove = new Action(async (id: string) => {
    await api.DELETE('/api/v1/lab/cases/{id}', { params: { path: { id } } });
    bench.dropDraft();
    route.go(route.href('/lab'), { replace: true });
  }, toastError);
</script>

{#if saved}
  <Button variant="quiet" icon={Trash} label="Delete this case" {denied} onclick={() => (deleting = true)} />
  <Dialog title="Delete this case?" bind:open={deleting} onsubmit={() => remove.run(saved)}>
    <p>Its scenario and last result are deleted for everyone.</p>
    {#snippet actions()}<Button type="submit" variant="danger" busy={remove.busy}>Delete</Button>{/snippet}
  </Dialog>
  <Dialog
    title="This case has changed"
    bind:open={() => conflict !== '', () => (conflict = '')}
    onsubmit={() => saveApart.run()}
  >
    <p>{conflict}. If you look at theirs, Undo brings yours back, and you can then save over it.</p>
    {#snippet actions()}
      <Button busy={showTheirs.busy} onclick={() => showTheirs.run(saved)}>Show theirs</Button>
      <Button type="submit" variant="primary" busy={saveApart.busy}>Save mine as a new case</Button>
    {/snippet}
  </Dialog>
{/if}
<Button icon={Activity} {denied} busy={play.busy} onclick={() => play.run()}>Play in Live</Button>
<Button icon={Download} onclick={() => download.run()}>Download YAML</Button>
<Button
  variant={saved ? 'default' : 'primary'}
  icon={saved ? CopyPlus : Save}
  {denied}
  busy={saveApart.busy}
  onclick={() => saveApart.run()}
>
  {saved ? 'Save as a new case' : 'Save as a case'}
</Button>
{#if saved}
  <Button variant="primary" icon={Save} {denied} busy={saveOver.busy} onclick={() => saveOver.run(saved)}>
    Save
  </Button>
{/if}
