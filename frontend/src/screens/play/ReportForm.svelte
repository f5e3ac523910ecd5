<script lang="ts">
  import { Action } from '../../api/action.svelte';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import { draft } from '../../ui/draft.svelte';
  import TextArea from '../../ui/TextArea.svelte';
  import { toast } from '../../ui/toast.svelte';
  import type { Game } from './game.svelte';

  let { game, open = $bindable() }: { game: Game; open: boolean } = $props();

  // svelte-ignore state_referenced_locally (each game has a stage of its own)
  const message = draft(`play.report.${game.player}`, '');

  const sending = new Action(async () => {
    const text = message.value.trim();
    if (!text) throw new Error('Say what went wrong.');
    const id = await game.recorder.report(text);
    if (id)
      toast('Your report is in the Inbox.', {
        label: 'Open',
        href: route.href(`/reports/${id}`, { source: 'sim' }),
      });
    else toast('Your report is kept, and Play sends it once Rejoin can be reached.');
    open = false;
    message.clear();
  });
</script>

<Dialog title="Report a problem as {game.player}" bind:open onsubmit={sending.run}>
  <TextArea
    label="What went wrong?"
    hint="Your latest drop goes with it: its timeline, token fingerprints and your state before it."
    maxlength={2000}
    error={sending.error?.message}
    bind:value={message.value}
  />
  {#snippet actions()}
    <Button onclick={() => (open = false)}>Cancel</Button>
    <Button type="submit" variant="primary" busy={sending.busy}>Send report</Button>
  {/snippet}
</Dialog>
