<script lang="ts">
  import User from '@lucide/svelte/icons/user';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import type { Schemas } from '../../api/client';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { saveTriage } from './saveTriage';

  let { issue = $bindable() }: { issue: Schemas['NotedIssue'] } = $props();

  let open = $state(false);
  let name = $state('');

  const assign = new Action(async (assignee: string) => {
    issue = await saveTriage(issue.id, { assignee });
    open = false;
  });

  function start() {
    [open, name] = [true, issue.assignee ?? access.me?.name ?? ''];
  }
</script>

<Button icon={User} denied={access.denied('test')} onclick={start}>
  {issue.assignee ? `Assigned to ${issue.assignee}` : 'Assign'}
</Button>

<Dialog title="Assign this issue" bind:open onsubmit={() => assign.run(name)}>
  <TextField
    label="Assignee"
    hint="A person or a team. Search for it with assignee:name."
    maxlength={200}
    bind:value={name}
  />
  {#if assign.error}<ErrorState error={assign.error} />{/if}
  {#snippet actions()}
    {#if issue.assignee}<Button onclick={() => assign.run('')}>Unassign</Button>{/if}
    <Button type="submit" variant="primary" busy={assign.busy}>Save</Button>
  {/snippet}
</Dialog>
