<!-- @component Files a capture's evidence again as a report of its own, with a tester's note. -->
<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { reportHref } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import { draft } from '../../ui/draft.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import TextArea from '../../ui/TextArea.svelte';
  import { toast } from '../../ui/toast.svelte';

  const note = draft('live.report', { id: '', message: '', open: false });

  /** Opens the dialog for a capture. What was typed about that same one is still there. */
  export function show(id: string) {
    filing.error = undefined;
    note.value = { id, message: id === note.value.id ? note.value.message : '', open: true };
  }

  const filing = new Action(async () => {
    const [id, message] = [note.value.id, note.value.message.trim()];
    if (!message) throw new Error('Say what you saw first.');
    const capture = await body(api.GET('/api/v1/reports/{id}', { params: { path: { id } } }));
    const attributes = { ...capture.attributes, reported_by: access.me?.name };
    // The answer carries more than the report itself.
    const { explanation, linked, issues, still_away, ...evidence } = capture;
    const report = { ...evidence, id: undefined, kind: 'filed', client_id: id, message, attributes };
    const filed = await body(api.POST('/api/v1/reports', { body: report }));
    toast('The drop is reported.', { label: 'Open', href: reportHref(filed.id) });
    note.clear();
  });
</script>

<Dialog title="Report this drop" bind:open={note.value.open} onsubmit={filing.run}>
  <TextArea
    label="What did you see?"
    hint="The timeline, tokens and states go with your note."
    required
    bind:value={note.value.message}
  />
  {#if filing.error}<ErrorState error={filing.error} />{/if}
  {#snippet actions()}
    <Button onclick={note.clear}>Cancel</Button>
    <Button type="submit" variant="primary" busy={filing.busy}>File report</Button>
  {/snippet}
</Dialog>
