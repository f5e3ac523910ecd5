<script lang="ts">
  import Bug from '@lucide/svelte/icons/bug';
  import type { Schemas } from '../../api/client';
  import type { Axis } from '../../match/bars';
  import SessionBars from '../../match/SessionBars.svelte';
  import { route } from '../../shell/route.svelte';
  import Badge from '../../ui/Badge.svelte';
  import { taps } from '../connect/tap/taps.svelte';
  import PlayerStatus from './PlayerStatus.svelte';
  import TokenLine from './TokenLine.svelte';

  let { player, axis, bugs }: { player: Schemas['Player']; axis: Axis; bugs?: string[] } = $props();

  const device = $derived(
    [taps.deviceName(player), player.attributes?.platform, player.attributes?.connection]
      .filter(Boolean)
      .join(' '),
  );

  function moveSelection(event: KeyboardEvent & { currentTarget: Element }) {
    if (event.key !== 'ArrowDown' && event.key !== 'ArrowUp') return;
    event.preventDefault();
    const row = event.currentTarget.closest('li');
    const link = (
      event.key === 'ArrowDown' ? row?.nextElementSibling : row?.previousElementSibling
    )?.querySelector('a');
    if (!link) return;
    link.focus();
    route.go(link.hash, { replace: true });
  }
</script>

<div class="who">
  <div class="line">
    <a
      class="player truncate"
      href={route.with({ player: player.id, match: '' })}
      aria-current={route.param('player') === player.id ? 'true' : undefined}
      onkeydown={moveSelection}
    >
      {player.id}
    </a>
    {#if bugs?.length}<Badge tone="warn" icon={Bug} title="Planted: {bugs.join(', ')}">Planted</Badge>{/if}
  </div>
  <div class="line small muted">
    {#if player.match}
      <a
        class="match truncate"
        href={route.with({ player: '', match: player.match })}
        aria-label="Match {player.match}"
        aria-current={route.param('match') === player.match ? 'true' : undefined}
      >
        {player.match}
      </a>
    {/if}
    <span class="device truncate">{device}</span>
  </div>
</div>
<div class="bars"><SessionBars {player} {...axis} height={47} /></div>
<div class="status">
  <PlayerStatus {player} now={axis.now} />
  {#if player.status !== 'gone'}<TokenLine token={player.sessions.at(-1)?.token} now={axis.now} />{/if}
</div>

<style>
  .line {
    display: flex;
    align-items: center;
    gap: 6px;
  }

  .player {
    outline: none;
    color: var(--text);
    font-weight: 550;
    text-decoration: none;
  }

  /* The whole row is the player's link. */
  .player::after {
    position: absolute;
    inset: 0;
    z-index: 1;
    content: '';
  }

  .player:focus-visible::after {
    outline: 2px solid var(--mark-accent);
    outline-offset: -2px;
  }

  .match {
    z-index: 2;
  }

  .device {
    flex: 1;
  }

  .status {
    display: grid;
    gap: 1px;
  }

  @container (max-width: 560px) {
    .bars {
      display: none;
    }
  }
</style>
