<script lang="ts">
  import type { Schemas } from '../../api/client';
  import StateBadge from '../../ui/StateBadge.svelte';
  import { standing } from './standing';

  let { player, now }: { player: Schemas['Player']; now: number } = $props();
</script>

<div>
  <StateBadge state={player.duplicate ? 'duplicate' : player.status} />
  <span class="small numeric truncate">{standing(player, now)}</span>
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 6px;
    min-width: 0;
  }
</style>
