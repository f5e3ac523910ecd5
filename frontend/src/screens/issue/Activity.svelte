<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import type { Schemas } from '../../api/client';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import { draft } from '../../ui/draft.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import TextArea from '../../ui/TextArea.svelte';
  import Time from '../../ui/Time.svelte';
  import { saveTriage } from './saveTriage';

  let { issue = $bindable() }: { issue: Schemas['NotedIssue'] } = $props();

  const deeds = {
    open: 'reopened it',
    resolved: 'resolved it',
    ignored: 'ignored it',
    regressed: 'saw it come back',
    assigned: 'assigned it to',
  };

  const note = draft(`note on issue ${issue.id}`, '');

  const add = new Action(async () => {
    const sent = note.value;
    if (!sent.trim()) throw new Error('Write the note first.');
    issue = await saveTriage(issue.id, { note: sent });
    if (note.value === sent) note.clear();
  });

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    void add.run();
  }
</script>

<Card title="Activity">
  <form class="stack" {onsubmit}>
    <TextArea
      label="Note"
      hideLabel
      rows={2}
      placeholder="Leave a note for the team"
      bind:value={note.value}
      oninput={() => (add.error = undefined)}
    />
    {#if add.error}<ErrorState error={add.error} />{/if}
    <div><Button small type="submit" denied={access.denied('test')} busy={add.busy}>Add note</Button></div>
  </form>
  {#each issue.notes.toReversed() as { author, action, build, assignee, at, text }, index (index)}
    <div class="note">
      <p class="small muted">
        <strong>{author ?? 'Rejoin'}</strong>
        {action ? deeds[action] : 'wrote'}{build && ` in ${build}`}
        {#if action === 'assigned'}{assignee ?? 'nobody'}{/if} · <Time {at} />
      </p>
      {#if text}<p class="text">{text}</p>{/if}
    </div>
  {/each}
</Card>

<style>
  .note {
    padding-left: var(--space-3);
    border-left: 2px solid var(--border);
    overflow-wrap: anywhere;
  }

  strong {
    color: var(--text);
  }

  .text {
    white-space: pre-wrap;
  }
</style>
