<svelte:options namespace="svg" />

<script lang="ts">
  import type { Schemas } from '../api/client';

  interface Props {
    avatar: Schemas['ArenaAvatar'];
    focused: boolean;
    /** Arena units to a pixel. */
    unit: number;
    /** Where it stands, from 0 to 1, so that its label can keep clear of the walls. */
    across: number;
    down: number;
  }

  let { avatar, focused, unit, across, down }: Props = $props();

  const radius = $derived(Math.max(16 / unit, 7));
  const absence = $derived(avatar.ghost ? 'ghost' : avatar.away ? 'away' : '');
  const tone = $derived(avatar.ghost ? 'bad' : avatar.away ? 'warn' : focused ? 'accent' : 'neutral');
  const anchor = $derived(across < 0.1 ? 'start' : across > 0.9 ? 'end' : 'middle');
  // A ghost starts where its player stands, so its label takes the other side.
  const above = $derived(down > 0.92 || (Boolean(avatar.ghost) && down > 0.08));
</script>

<g data-tone={tone} style:transform="translate({avatar.x}px, {avatar.y}px) scale({unit})">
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
  <text
    y={above ? -radius - 7 : radius + 15}
    text-anchor={anchor}
    font-weight={focused || absence ? 600 : 400}
  >
    {absence ? `${avatar.id} · ${absence}` : avatar.id}
  </text>
</g>

<style>
  g {
    transition: transform 0.1s linear;
  }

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

  text {
    fill: var(--tone);
    stroke: var(--sunken);
    stroke-width: 3;
    paint-order: stroke;
    font-size: var(--text-xs);
  }
</style>
