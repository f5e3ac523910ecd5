<!-- @component One moment of the simulated match. Positions glide from one view to the next. -->
<script lang="ts">
  import type { Schemas } from '../api/client';
  import { formatCount } from '../ui/format';
  import Avatar from './Avatar.svelte';
  import { placeNames, type Placement } from './labels';
  import Name from './Name.svelte';

  interface Props {
    view: Schemas['ArenaView'];
    /** The player to draw in the accent colour. */
    focus?: string;
  }

  let { view, focus }: Props = $props();

  const [width, height] = [1000, 600];
  // Room for the label of a player who stands at a wall.
  const margin = 36;
  const ticksPerView = 2;

  let box = $state.raw<DOMRectReadOnly>();
  /** Arena units to a pixel, so that figures and labels keep their size on screen. */
  const unit = $derived(box?.width ? (width + 2 * margin) / box.width : 1);

  const radius = $derived(Math.max(16 / unit, 7));

  // A ghost shares its player's id. Those who matter most come first.
  const figures = $derived(
    view.players
      .map((avatar, index) => {
        const earlier = view.players.slice(0, index).filter(({ id }) => id === avatar.id);
        const focused = avatar.id === focus;
        const absence = avatar.ghost ? 'ghost' : avatar.away ? 'away' : '';
        return {
          avatar,
          key: `${earlier.length} ${avatar.id}`,
          text: absence ? `${avatar.id} · ${absence}` : avatar.id,
          tone: avatar.ghost ? 'bad' : avatar.away ? 'warn' : focused ? 'accent' : 'neutral',
          weight: 2 * Number(focused) + Number(absence !== ''),
          transform: `translate(${avatar.x}px, ${avatar.y}px) scale(${unit})`,
          x: (avatar.x + margin) / unit,
          y: (avatar.y + margin) / unit,
        };
      })
      .toSorted((a, b) => b.weight - a.weight),
  );

  let lastNames: Map<string, Placement> | undefined;
  const names = $derived.by(() => {
    const area = { width: (width + 2 * margin) / unit, height: (height + 2 * margin) / unit };
    return (lastNames = placeNames(figures, radius + 4, area, lastNames));
  });

  const label = $derived(
    [
      `Arena with ${formatCount(view.players.filter(({ ghost }) => !ghost).length, 'player')}`,
      ...view.players.filter(({ away }) => away).map(({ id }) => `${id} is away`),
      ...view.players.filter(({ ghost }) => ghost).map(({ id }) => `${id} has a ghost`),
    ].join('; '),
  );
</script>

<div bind:contentRect={box}>
  <svg viewBox="{-margin} {-margin} {width + 2 * margin} {height + 2 * margin}" role="img" aria-label={label}>
    <g class="grid" stroke-width={unit}>
      {#each { length: width / 100 + 1 }, column (column)}<path d="M{column * 100} 0v{height}" />{/each}
      {#each { length: height / 100 + 1 }, row (row)}<path d="M0 {row * 100}h{width}" />{/each}
    </g>
    {#each view.pickups as { item, x, y }, index (index)}
      <path
        class={item}
        transform="translate({x} {y}) scale({Math.max(unit, 1.5)})"
        d={item === 'gem' ? 'M0-5 4 0 0 5-4 0z' : 'M-1.5-4h3v2.5H4v3H1.5V4h-3V1.5H-4v-3h2.5z'}
      />
    {/each}
    {#each view.arrows as arrow (arrow)}
      <path
        class="arrow"
        d="M{arrow.x} {arrow.y}l{-arrow.dx} {-arrow.dy}"
        stroke-width={1.5 * unit}
        style:--flight="{arrow.dx * ticksPerView}px {arrow.dy * ticksPerView}px"
      />
    {/each}
    {#each figures.toReversed() as { avatar, key, tone, transform } (key)}
      <g class="figure" data-tone={tone} style:transform><Avatar {avatar} {radius} /></g>
    {/each}
    {#each figures as { key, text, tone, weight, transform } (key)}
      {const at = $derived(names.get(key))}
      <g class="figure" data-tone={tone} style:transform>
        {#if at}<Name {text} {at} strong={weight > 0} />{/if}
      </g>
    {/each}
  </svg>
</div>

<style>
  svg {
    display: block;
    width: 100%;
    border: 1px solid var(--border);
    border-radius: var(--radius);
    background: var(--sunken);
  }

  .figure {
    transition: transform 0.1s linear;
  }

  .grid {
    stroke: var(--border);
  }

  .gem {
    fill: var(--mark-accent);
  }

  .potion {
    fill: var(--mark-good);
  }

  .arrow {
    stroke: var(--text-muted);
    stroke-linecap: round;
    animation: fly 0.1s linear forwards;
  }

  @keyframes fly {
    to {
      translate: var(--flight);
    }
  }
</style>
