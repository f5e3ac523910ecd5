<svelte:options namespace="svg" />

<!-- @component A figure's name, with a line to the figure if it has had to stand off. -->
<script lang="ts">
  import { lineHeight, type Placement } from './labels';

  let { text, at, strong }: { text: string; at: Placement; strong: boolean } = $props();
</script>

{#if at.far}<path d="M0 0L{at.x} {at.y - (Math.sign(at.y) * lineHeight) / 2}" />{/if}
<text x={at.x} y={at.y} font-weight={strong ? 600 : 400}>{text}</text>

<style>
  path {
    stroke: var(--tone-mark);
    opacity: 0.4;
  }

  text {
    fill: var(--tone);
    stroke: var(--sunken);
    stroke-width: 3;
    paint-order: stroke;
    font-size: var(--text-xs);
    text-anchor: middle;
    dominant-baseline: central;
  }
</style>
