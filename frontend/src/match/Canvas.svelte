<!-- @component A sharp canvas that is painted again when its size, the theme or state that `paint` reads changes. -->
<script lang="ts">
  import { devicePixelRatio } from 'svelte/reactivity/window';
  import { palette, type Surface } from './surface.svelte';

  interface Props {
    label: string;
    height?: string;
    paint: (surface: Surface) => void;
  }

  let { label, height = '100%', paint }: Props = $props();

  // contentRect comes from a ResizeObserver alone; clientWidth would force a layout for each new row.
  let box = $state.raw<DOMRectReadOnly>();

  function repaint(canvas: HTMLCanvasElement) {
    const context = canvas.getContext('2d');
    if (!context || !box) return;
    const scale = devicePixelRatio.current ?? 1;
    const [width, height] = [Math.round(box.width * scale), Math.round(box.height * scale)];
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.clearRect(0, 0, width, height);
    context.save();
    context.scale(scale, scale);
    paint({ context, width: box.width, height: box.height, colors: palette.colors });
    context.restore();
  }
</script>

<div role="img" aria-label={label} style:height bind:contentRect={box}>
  <canvas {@attach repaint}></canvas>
</div>

<style>
  div {
    position: relative;
  }

  canvas {
    position: absolute;
    width: 100%;
    height: 100%;
  }
</style>
