<!-- @component What can be done with a scenario beyond running it: play it in Live, download it, save it. -->
<script lang="ts">
  import Activity from '@lucide/svelte/icons/activity';
  import Download from '@lucide/svelte/icons/download';
  import Save from '@lucide/svelte/icons/save';
  import Trash from '@lucide/svelte/icons/trash-2';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { saveFile } from '../../api/save';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import { toast, toastError } from '../../ui/toast.svelte';
  import type { Bench } from './bench.svelte';
  import { caseHref, saveCase } from './cases';

  let { bench, saved }: { bench: Bench; saved: string | undefined } = $props();

  let deleting = $state(false);
  const denied = $derived(access.denied('test'));
  /** A variation is a case of its own, and leaves the saved one as it is. */
  const over = $derived(bench.isVaried ? undefined : saved);

  const play = new Action(async () => {
    const request = { yaml: bench.yaml, without_bugs: bench.withoutBugs };
    const { match } = await body(api.POST('/api/v1/lab/performances', { body: request }));
    route.go(route.href('/live', { source: 'sim', match, q: match }));
  }, toastError);

  const download = new Action(async () => {
    const words = bench.run.data?.name.toLowerCase().match(/[a-z0-9]+/g) ?? ['scenario'];
    await saveFile(`${words.slice(0, 8).join('-')}.yaml`, bench.yaml);
  }, toastError);

  const save = new Action(async () => {
    if (bench.draft !== bench.submitted) bench.submit(); // so that the editor marks a mistake
    const id = await saveCase(bench.yaml, over);
    toast('The case is saved.');
    if (id !== saved) route.go(caseHref(id));
  }, toastError);

  const remove = new Action(async (id: string) => {
    await api.DELETE('/api/v1/lab/cases/{id}', { params: { path: { id } } });
    route.go(route.href('/lab'), { replace: true });
  }, toastError);
</script>

{#if saved}
  <Button variant="quiet" icon={Trash} label="Delete this case" {denied} onclick={() => (deleting = true)} />
  <Dialog title="Delete this case?" bind:open={deleting} onsubmit={() => remove.run(saved)}>
    <p>Its scenario and last result are deleted for everyone.</p>
    {#snippet actions()}<Button type="submit" variant="danger" busy={remove.busy}>Delete</Button>{/snippet}
  </Dialog>
{/if}
<Button icon={Activity} {denied} busy={play.busy} onclick={() => play.run()}>Play in Live</Button>
<Button icon={Download} onclick={() => download.run()}>Download YAML</Button>
<Button variant="primary" icon={Save} {denied} busy={save.busy} onclick={() => save.run()}>
  {over ? 'Save' : 'Save as a case'}
</Button>
