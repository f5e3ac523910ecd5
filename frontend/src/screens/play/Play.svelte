<script lang="ts">
  import Gamepad2 from '@lucide/svelte/icons/gamepad-2';
  import { onDestroy } from 'svelte';
  import { Recorder } from '../../../../app/kit/recorder';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import DropMe from './DropMe.svelte';
  import { Game } from './game.svelte';
  import Stage from './Stage.svelte';

  const recorder = new Recorder({ url: access.url('/'), key: access.key, source: 'sim' });

  let name = $state(access.me?.name ?? '');
  let game = $state.raw<Game>();
  let mounted = true;

  // Left to itself, the server would open a new match, since the bots fill theirs.
  const joining = new Action(async () => {
    const { items } = await body(
      api.GET('/api/v1/sources/{source}/matches', { params: { path: { source: 'sim' } } }),
    );
    const match = items.find(({ connected }) => connected > 0)?.id ?? '';
    if (mounted) game = new Game(name.trim(), recorder, match);
  }, toastError);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void joining.run();
  }

  function leave() {
    game?.leave();
    game = undefined;
  }

  onDestroy(() => {
    mounted = false;
    game?.leave();
    recorder.close();
  });
</script>

<PageHeader title="Play" description="Feel a reconnect as a player does, in the simulated match">
  {#if game}<Button onclick={leave}>Leave</Button>{/if}
</PageHeader>

<div class="page">
  {#if game}
    {#key game}<Stage {game} onrejoin={() => joining.run()} />{/key}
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
