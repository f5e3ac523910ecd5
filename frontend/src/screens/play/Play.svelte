<script lang="ts">
  import Gamepad2 from '@lucide/svelte/icons/gamepad-2';
  import { onDestroy } from 'svelte';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { ApiError } from '../../api/client';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import { draft } from '../../ui/draft.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import Notice from '../../ui/Notice.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import TextField from '../../ui/TextField.svelte';
  import DropMe from './DropMe.svelte';
  import Stage from './Stage.svelte';
  import { Visit } from './visit.svelte';

  const visit = new Visit();
  const name = draft('play.name', access.me?.name ?? '');
  const { game } = $derived(visit);

  const joining = new Action(async (takeOver: boolean) => {
    const player = game?.player ?? name.value.trim();
    if (!player) throw new Error('Type a name to play under');
    await visit.join(player, takeOver);
  });
  const nameInUse = $derived(joining.error instanceof ApiError && joining.error.status === 409);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void joining.run(false);
  }

  function leave() {
    joining.error = undefined;
    visit.leave();
  }

  onDestroy(() => visit.close());
</script>

<svelte:window onpagehide={leave} />

<PageHeader title="Play" description="Feel a reconnect as a player does, in the simulated match">
  {#if game}<Button onclick={leave}>Leave</Button>{/if}
</PageHeader>

<div class="page">
  {#if nameInUse}
    <Notice tone="warn">
      {joining.error?.message}. Taking the name over removes them from their match.
      {#snippet actions()}<Button small onclick={() => joining.run(true)}>Take over</Button>{/snippet}
    </Notice>
  {:else if joining.error}
    <Notice tone="bad">{joining.error.message}</Notice>
  {/if}
  {#if game}
    {#key game}<Stage {game} onrejoin={() => joining.run(false)} />{/key}
    <DropMe {game} />
  {:else}
    <Card>
      <EmptyState icon={Gamepad2} title="Join the bots">
        You appear in Live and can be dropped like any of them. Then press the game’s Report button, as a
        player would.
        {#snippet actions()}
          <form onsubmit={submit}>
            <TextField
              label="Your name"
              hideLabel
              maxlength={20}
              readonly={joining.busy}
              oninput={() => (joining.error = undefined)}
              bind:value={name.value}
            />
            <Button type="submit" variant="primary" busy={joining.busy} denied={access.denied('test')}>
              Join
            </Button>
          </form>
        {/snippet}
      </EmptyState>
    </Card>
  {/if}
</div>

<style>
  /* As wide as lets the whole arena and its controls fit the window's height. */
  .page {
    width: min(100%, max(560px, (100dvh - 250px) * 1.6));
    margin-inline: auto;
    gap: var(--space-3);
  }

  form {
    display: flex;
    gap: var(--space-2);
  }
</style>
