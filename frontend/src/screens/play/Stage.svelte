<script lang="ts">
  import Flag from '@lucide/svelte/icons/flag';
  import Arena from '../../match/Arena.svelte';
  import Button from '../../ui/Button.svelte';
  import Controls from './Controls.svelte';
  import type { Game } from './game.svelte';
  import Overlay from './Overlay.svelte';
  import ReportForm from './ReportForm.svelte';

  let { game, onrejoin }: { game: Game; onrejoin: () => void } = $props();

  const empty = { tick: 0, players: [], pickups: [], arrows: [] };

  let reporting = $state(false);

  const figures = $derived({
    Score: game.state?.score,
    Health: game.state?.health,
    Arrows: game.state?.shots,
    Gems: game.state?.inventory.gems,
    Potions: game.state?.inventory.potions,
  });
</script>

<div class="row">
  <dl class="row numeric">
    {#each Object.entries(figures) as [name, value = 0] (name)}
      <div>
        <dt class="small muted">{name}</dt>
        <dd>{value}</dd>
      </div>
    {/each}
  </dl>
  <Button icon={Flag} onclick={() => (reporting = true)}>Report</Button>
</div>

<div class="stage">
  <Arena view={game.view ?? empty} focus={game.player} />
  <Overlay {game} {onrejoin} />
</div>

<Controls {game} />
<ReportForm {game} bind:open={reporting} />

<style>
  dl {
    flex: 1;
    gap: 0 var(--space-3);
  }

  dl div {
    display: flex;
    align-items: baseline;
    gap: 6px;
  }

  dd {
    min-width: 3ch;
    font-size: var(--text-lg);
    font-weight: 600;
  }

  .stage {
    position: relative;
  }
</style>
