<script lang="ts">
  import Gamepad2 from '@lucide/svelte/icons/gamepad-2';
  import { onDestroy } from 'svelte';
  import { Recorder } from '../../../../app/kit/recorder';
  import { access } from '../../api/access.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import TextField from '../../ui/TextField.svelte';
  import DropMe from './DropMe.svelte';
  import { Game } from './game.svelte';
  import Stage from './Stage.svelte';

  const recorder = new Recorder({ url: access.url('/'), key: access.key, source: 'sim' });

  let name = $state(access.me?.name ?? '');
  let game = $state.raw<Game>();

  function join(event?: SubmitEvent) {
    event?.preventDefault();
    game = new Game(name.trim(), recorder);
  }

  function leave() {
    game?.leave();
    game = undefined;
  }

  onDestroy(() => {
    game?.leave();
    recorder.close();
  });
</script>

<PageHeader title="Play" description="Feel a reconnect as a player does, in the simulated match">
  {#if game}<Button onclick={leave}>Leave</Button>{/if}
</PageHeader>

<div class="page">
  {#if game}
    {#key game}<Stage {game} onrejoin={() => join()} />{/key}
    <DropMe {game} />
  {:else}
    <Card>
      <EmptyState icon={Gamepad2} title="Join the bots">
        You appear in Live and can be dropped like any of them. Then press the game’s Report button, as a
        player would.
        {#snippet actions()}
          <form onsubmit={join}>
            <TextField
              label="Your name"
              hideLabel
              required
              maxlength={20}
              pattern=".*\S.*"
              bind:value={name}
            />
            <Button type="submit" variant="primary" denied={access.denied('test')}>Join</Button>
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
