<!-- @component A player's sessions as bars on a time axis, with each step marked. Times are Unix milliseconds. -->
<script lang="ts">
  import type { Schemas } from '../api/client';
  import { type Axis, describe, layOut } from './bars';
  import { paintBars } from './paint-bars';
  import Canvas from './Canvas.svelte';

  interface Props extends Axis {
    player: Pick<Schemas['Player'], 'sessions' | 'steps'>;
    height?: number;
  }

  let { player, from, to, now, height = 44 }: Props = $props();

  const layout = $derived(layOut(player));
</script>

<Canvas
  label={describe(layout, now)}
  height="{height}px"
  paint={(surface) => paintBars(surface, layout, { from, to, now })}
/>
