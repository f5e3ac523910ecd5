<script lang="ts">
  import BellOff from '@lucide/svelte/icons/bell-off';
  import Check from '@lucide/svelte/icons/check';
  import RotateCcw from '@lucide/svelte/icons/rotate-ccw';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import type { Schemas } from '../../api/client';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import { draft } from '../../ui/draft.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import TextArea from '../../ui/TextArea.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import { saveTriage } from './saveTriage';

  let { issue = $bindable() }: { issue: Schemas['NotedIssue'] } = $props();

  let resolving = $state(false);
  const fix = draft(`fix of issue ${issue.id}`, { build: '', note: '' });

  const isOpen = $derived(issue.status === 'open');
  const denied = $derived(access.denied('test'));

  const toggle = new Action(async () => {
    issue = await saveTriage(issue.id, { status: isOpen ? 'ignored' : 'open' });
  }, toastError);

  const resolve = new Action(async () => {
    issue = await saveTriage(issue.id, { status: 'resolved', ...fix.value });
    resolving = false;
    fix.clear();
  });
</script>

<Button icon={isOpen ? BellOff : RotateCcw} {denied} busy={toggle.busy} onclick={() => toggle.run()}>
  {isOpen ? 'Ignore' : 'Reopen'}
</Button>
{#if issue.status !== 'resolved'}
  <Button variant="primary" icon={Check} {denied} onclick={() => (resolving = true)}>Resolve</Button>
{/if}

<Dialog title="Resolve this issue" bind:open={resolving} onsubmit={resolve.run}>
  <TextField
    label="Fixed in build"
    placeholder="1.4.3"
    hint="A drop on this build or a later one reopens it. Drops on earlier builds do not."
    bind:value={fix.value.build}
  />
  <TextArea label="What was done" bind:value={fix.value.note} />
  {#if resolve.error}<ErrorState error={resolve.error} />{/if}
  {#snippet actions()}<Button type="submit" variant="primary" busy={resolve.busy}>
      Mark resolved
    </Button>{/snippet}
</Dialog>
