<!-- @component Steers the game by keyboard, and on a touch screen by a thumb pad and a button. -->
<script lang="ts">
  import Move from '@lucide/svelte/icons/move';
  import { SvelteSet } from 'svelte/reactivity';
  import type { Game } from './game.svelte';

  let { game }: { game: Game } = $props();

  // By position, so that they work on any keyboard layout.
  const keys = {
    left: ['ArrowLeft', 'KeyA'],
    right: ['ArrowRight', 'KeyD'],
    up: ['ArrowUp', 'KeyW'],
    down: ['ArrowDown', 'KeyS'],
  };
  /** The share of the pad's width, each side of its centre, that steers nowhere. */
  const deadZone = 0.15;

  const held = new SvelteSet<string>();

  function steerByKeys() {
    const pressed = (codes: string[]) => Number(codes.some((code) => held.has(code)));
    game.steer(pressed(keys.right) - pressed(keys.left), pressed(keys.down) - pressed(keys.up));
  }

  function press(event: KeyboardEvent) {
    const target = event.target as Element;
    if (event.ctrlKey || event.metaKey || event.altKey || target.closest('input, select, dialog')) return;
    if (event.code === 'Space' && !target.closest('button')) {
      event.preventDefault();
      if (!event.repeat) game.shoot();
    } else if (Object.values(keys).flat().includes(event.code)) {
      event.preventDefault();
      // Someone who steers has done with the button that has focus, and Space should shoot again.
      target.closest('button')?.blur();
      held.add(event.code);
      steerByKeys();
    }
  }

  function release(event: KeyboardEvent) {
    if (held.delete(event.code)) steerByKeys();
  }

  function releaseAll() {
    held.clear();
    steerByKeys();
  }

  function drag(event: PointerEvent & { currentTarget: HTMLElement }) {
    const pad = event.currentTarget;
    if (event.type === 'pointerdown') pad.setPointerCapture(event.pointerId);
    if (!pad.hasPointerCapture(event.pointerId)) return;
    const { x, y, width, height } = pad.getBoundingClientRect();
    const lean = (share: number) => (Math.abs(share - 0.5) < deadZone ? 0 : Math.sign(share - 0.5));
    game.steer(lean((event.clientX - x) / width), lean((event.clientY - y) / height));
  }
</script>

<svelte:window onkeydown={press} onkeyup={release} onblur={releaseAll} />

<p class="keys small muted">
  Move with the arrow keys or <kbd>W</kbd> <kbd>A</kbd> <kbd>S</kbd> <kbd>D</kbd>, and shoot with
  <kbd>Space</kbd>.
</p>

<div class="touch" data-repeats>
  <button
    class="pad"
    aria-label="Move"
    onpointerdown={drag}
    onpointermove={drag}
    onlostpointercapture={releaseAll}
  >
    <Move size={28} aria-hidden="true" />
  </button>
  <!-- A second finger makes no click. -->
  <button class="shoot" onpointerdown={() => game.shoot()}>Shoot</button>
</div>

<style>
  .touch {
    display: none;
    align-items: center;
    justify-content: space-between;
    padding: 0 var(--space-3);
  }

  button {
    display: grid;
    place-items: center;
    aspect-ratio: 1;
    border: 1px solid var(--border-strong);
    border-radius: 50%;
    touch-action: none;
    -webkit-user-select: none;
    user-select: none;
  }

  .pad {
    width: 140px;
    background: var(--surface);
    color: var(--text-muted);
  }

  .shoot {
    width: 88px;
    border: 0;
    background: var(--accent-solid);
    color: var(--on-accent);
    font-weight: 600;
  }

  @media (any-pointer: coarse) {
    .touch {
      display: flex;
    }
  }

  @media (hover: none) {
    .keys {
      display: none;
    }
  }
</style>
