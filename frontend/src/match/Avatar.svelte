<svelte:options namespace="svg" />

<!-- @component A player's figure around the origin, in pixels. -->
<script lang="ts">
  import type { Schemas } from '../api/client';

  let { avatar, radius }: { avatar: Schemas['ArenaAvatar']; radius: number } = $props();
</script>

<title>{avatar.id}</title>
{#if avatar.ghost}
  <path
    class="absent"
    transform="scale({radius / 7})"
    d="M-7 8V-1a7 7 0 0 1 14 0V8L3.5 5.5 0 8-3.5 5.5zM-2.5-2v2M2.5-2v2"
  />
{:else}
  <circle class={avatar.away ? 'absent away' : 'body'} r={radius} />
  <circle class="health" r={radius + 3} pathLength="100" stroke-dasharray="{avatar.health} 100" />
{/if}

<style>
  .body {
    fill: var(--tone-mark);
  }

  .absent {
    fill: var(--tone-soft);
    stroke: var(--tone-mark);
    stroke-width: 1.5;
    stroke-linejoin: round;
  }

  .away {
    stroke-dasharray: 3 2;
  }

  .health {
    fill: none;
    stroke: var(--tone-mark);
    stroke-width: 1.5;
    opacity: 0.6;
    rotate: -90deg;
  }
</style>
