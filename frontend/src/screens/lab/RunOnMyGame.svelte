<!-- @component Stages a report's drop on a player of a tap, and follows the run to Live. -->
<script lang="ts">
  import Gamepad from '@lucide/svelte/icons/gamepad-2';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';

  let { report }: { report: string } = $props();

  const refreshMs = 1000;
  const mostPlayers = 100; // of each tap

  let open = $state(false);
  let picked = $state('');

  const players = load(async (signal) => {
    if (!open) return undefined;
    const { items: taps } = await body(api.GET('/api/v1/taps', { signal }));
    const lists = taps.map(async ({ source }) => {
      const params = { path: { source }, query: { status: 'connected' as const, limit: mostPlayers } };
      const { items } = await body(api.GET('/api/v1/sources/{source}/players', { params, signal }));
      return items.map(({ id }) => ({ source, id, value: `${source}/${id}`, label: `${id} on ${source}` }));
    });
    return (await Promise.all(lists)).flat();
  });
  poll(players, refreshMs, () => open);

  // One who was picked and has left is not replaced by another, who would be dropped unasked.
  $effect(() => {
    picked ||= players.data?.[0]?.value ?? '';
  });
  const chosen = $derived(players.data?.find(({ value }) => value === picked));

  const start = new Action(async () => {
    if (!chosen) return;
    const { source, id: player } = chosen;
    await api.POST('/api/v1/sources/{source}/checklists', {
      params: { path: { source } },
      body: { player, report },
    });
    route.go(route.href('/live', { source, player, tab: 'checklist' }));
  });
</script>

<div class="row">
  <Button icon={Gamepad} denied={access.denied('test')} onclick={() => (open = true)}>Run on my game</Button>
  <span class="small muted">This page shows the simulated server. Your own game may do otherwise.</span>
</div>

<Dialog title="Run on my game" bind:open onsubmit={start.run}>
  <p>
    Drops a player of your own game as this report's was dropped, and says whether the same promise breaks. It
    takes a few minutes, and may cost them their slot.
  </p>
  <Loaded from={players}>
    {#snippet children(options)}
      {#if options?.length}
        <Select label="Player" bind:value={picked} {options} />
      {:else}
        <Notice tone="accent">
          No one is playing through a tap. <a href={route.href('/connect', { way: 'tap' })}>Set one up</a> and
          join the game, or run <code>rejoin reproduce --real</code>.
        </Notice>
      {/if}
    {/snippet}
  </Loaded>
  {#if start.error}<Notice tone="bad">{start.error.message}</Notice>{/if}
  {#snippet actions()}
    <Button type="submit" variant="primary" busy={start.busy} denied={chosen ? undefined : 'Pick a player.'}>
      Drop this player
    </Button>
  {/snippet}
</Dialog>
