<!-- @component The proposed grace period, as a line that is dragged or moved with the keys along a duration axis. -->
<script lang="ts">
  import MoveHorizontal from '@lucide/svelte/icons/move-horizontal';
  import { formatDuration } from '../../ui/format';
  import { nearest } from './figures';

  interface Props {
    value: number;
    now: number;
    /** The values that it snaps to, rising. */
    steps: number[];
    /** The duration at the right end of the axis. */
    span: number;
    onmove: (value: number) => void;
    onrelease: () => void;
  }

  let { value, now, steps, span, onmove, onrelease }: Props = $props();

  let track: HTMLElement;

  const left = (ms: number) => `${100 * Math.min(1, ms / span)}%`;
  const keySteps: Record<string, number> = {
    ArrowRight: 1,
    ArrowUp: 1,
    ArrowLeft: -1,
    ArrowDown: -1,
    PageUp: 10,
    PageDown: -10,
    End: Infinity,
    Home: -Infinity,
  };

  function moveTo(index: number) {
    onmove(steps[Math.max(0, Math.min(steps.length - 1, index))] ?? value);
  }

  // WebKit would select the chart during the drag, whatever user-select says.
  function grab(event: MouseEvent & { currentTarget: HTMLElement }) {
    event.preventDefault();
    event.currentTarget.focus({ preventScroll: true });
  }

  function drag(event: PointerEvent & { currentTarget: HTMLElement }) {
    if (!event.currentTarget.hasPointerCapture(event.pointerId)) return;
    const { left, width } = track.getBoundingClientRect();
    moveTo(nearest(steps, ((event.clientX - left) / width) * span));
  }

  function press(event: KeyboardEvent) {
    const by = keySteps[event.key];
    if (!by) return;
    event.preventDefault();
    moveTo(nearest(steps, value) + by);
  }
</script>

<div class="track" bind:this={track}>
  <div
    class="between"
    style:left={left(Math.min(value, now))}
    style:width={left(Math.abs(value - now))}
  ></div>
  {#if value !== now}<div class="now small muted" style:left={left(now)}>now</div>{/if}
  <div
    class="line"
    role="slider"
    tabindex="0"
    aria-label="Proposed grace period"
    aria-valuemin={steps[0]}
    aria-valuemax={steps.at(-1)}
    aria-valuenow={value}
    aria-valuetext={formatDuration(value)}
    style:left={left(value)}
    onpointerdown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
    onmousedown={grab}
    onpointermove={drag}
    onlostpointercapture={onrelease}
    onkeydown={press}
    onkeyup={onrelease}
  >
    <span class="handle small numeric">
      <MoveHorizontal size={12} aria-hidden="true" />{formatDuration(value)}
    </span>
  </div>
</div>

<style>
  .track,
  .track > div {
    position: absolute;
    inset-block: 0;
  }

  .track {
    inset-inline: 0;
    pointer-events: none;
  }

  .between {
    background: color-mix(in srgb, var(--mark-accent) 12%, transparent);
  }

  .now {
    padding: var(--space-1);
    border-left: 1px dashed var(--text-muted);
  }

  .line {
    width: 24px;
    outline: none;
    background: linear-gradient(var(--accent-solid) 0 0) center / 2px 100% no-repeat;
    cursor: ew-resize;
    pointer-events: auto;
    touch-action: none;
    translate: -50%;
    user-select: none;
  }

  .handle {
    position: absolute;
    bottom: calc(100% - 2px);
    left: 50%;
    display: flex;
    align-items: center;
    gap: var(--space-1);
    padding: 1px var(--space-2);
    border-radius: var(--radius-lg);
    background: var(--accent-solid);
    color: var(--on-accent);
    font-weight: 600;
    white-space: nowrap;
    translate: -50%;
  }

  .line:focus-visible .handle {
    outline: 2px solid var(--mark-accent);
    outline-offset: 2px;
  }
</style>
