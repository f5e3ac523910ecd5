<!-- @component Steps through a run: the arena, each player's sessions, and what had happened by then. -->
<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import SkipBack from '@lucide/svelte/icons/skip-back';
  import SkipForward from '@lucide/svelte/icons/skip-forward';
  import { untrack } from 'svelte';
  import Arena from '../../match/Arena.svelte';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import { formatDuration } from '../../ui/format';
  import Split from '../../ui/Split.svelte';
  import type { Run } from './bench.svelte';
  import Cast from './Cast.svelte';
  import { momentsOf } from './moments';
  import Story from './Story.svelte';

  let { run }: { run: Run } = $props();

  /** Frames are a tenth of a second apart or more, so this plays a short run at its true speed. */
  const frameMs = 100;

  const { frames } = $derived(run);
  const moments = $derived(momentsOf(run));
  const last = $derived(frames.length - 1);

  /** The first frame that shows what happened at a time. */
  function frameOf(at: number): number {
    const found = frames.findIndex((frame) => frame.at_ms >= at);
    return found < 0 ? last : found;
  }

  const opening = () => (moments.find(({ note }) => note) ?? moments.find(({ at }) => at > 0))?.at ?? 0;
  let index = $state(untrack(() => frameOf(route.param('at') ? Number(route.param('at')) : opening())));
  let playing = $state(false);

  const now = $derived(frames[index]?.at_ms ?? 0);
  const arena = $derived(frames[index]?.arena);
  const players = $derived(frames.findLast((frame, n) => n <= index && frame.players)?.players ?? []);
  const focus = $derived(moments.findLast(({ at }) => at <= now)?.player);
  const earlier = $derived(moments.findLast(({ at }) => at <= (frames[index - 1]?.at_ms ?? -1))?.at ?? 0);
  const later = $derived(moments.find(({ at }) => at > now)?.at ?? Infinity);

  function rest(at: number) {
    [index, playing] = [frameOf(at), false];
    route.set({ at: now });
  }

  function toggle() {
    if (playing) return rest(now);
    if (index === last) index = 0;
    playing = true;
  }

  $effect(() => {
    if (!playing) return;
    const timer = setInterval(() => (index < last ? index++ : rest(now)), frameMs);
    return () => clearInterval(timer);
  });
</script>

<Card>
  <div class="controls">
    <div class="row" data-repeats>
      <Button icon={SkipBack} label="Previous step" onclick={() => rest(earlier)} />
      <Button icon={playing ? Pause : Play} label={playing ? 'Pause' : 'Play the run'} onclick={toggle} />
      <Button icon={SkipForward} label="Next step" onclick={() => rest(later)} />
    </div>
    <input
      type="range"
      aria-label="Time in the run"
      aria-valuetext={formatDuration(now)}
      max={last}
      bind:value={index}
      onchange={() => rest(now)}
    />
    <span class="numeric small">
      <strong>{formatDuration(now)}</strong> of {formatDuration(frames[last]?.at_ms ?? 0)}
    </span>
    <Cast {run} {players} {now} />
  </div>
</Card>

<Split label="Steps" width="470px">
  <Card flush>
    {#if arena}<Arena view={arena} {focus} />{/if}
  </Card>
  {#snippet aside()}<Story {moments} {now} onpick={rest} />{/snippet}
</Split>

<style>
  .controls {
    display: grid;
    grid-template-columns: 106px minmax(0, 1fr) 136px;
    align-items: center;
    gap: var(--space-1) var(--space-3);
  }

  input {
    margin: 0;
    accent-color: var(--accent);
  }

  span {
    text-align: right;
  }

  /* The slider and each player's bars take a line of their own. */
  @media (max-width: 760px) {
    .controls {
      grid-auto-flow: dense;
      grid-template-columns: auto minmax(0, 1fr);
    }

    input {
      grid-column: 1 / -1;
      height: 40px;
    }
  }
</style>
