<script lang="ts">
  import type { Recorder } from '../../../../app/kit/recorder';
  import { Action } from '../../api/action.svelte';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import TextArea from '../../ui/TextArea.svelte';
  import { toast } from '../../ui/toast.svelte';

  let { recorder, open = $bindable() }: { recorder: Recorder; open: boolean } = $props();

  let message = $state('');

  const sending = new Action(async () => {
    const id = await recorder.report(message);
    if (id)
      toast('Your report is in the Inbox.', {
        label: 'Open',
        href: route.href(`/reports/${id}`, { source: 'sim' }),
      });
    else toast('Your report is kept, and goes as soon as Rejoin can be reached.');
    open = false;
    message = '';
  });
</script>

<Dialog title="Report a problem" bind:open onsubmit={sending.run}>
  <TextArea
    label="What went wrong?"
    hint="Your latest drop goes with it: its timeline, token fingerprints and your state before it."
    required
    maxlength={2000}
    bind:value={message}
  />
  {#snippet actions()}
    <Button onclick={() => (open = false)}>Cancel</Button>
    <Button type="submit" variant="primary" busy={sending.busy}>Send report</Button>
  {/snippet}
</Dialog>
