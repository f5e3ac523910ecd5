<!-- @component Who is saved and what it costs, now against proposed. -->
<script lang="ts">
  import ArrowRight from '@lucide/svelte/icons/arrow-right';
  import type { Schemas } from '../../api/client';
  import Badge from '../../ui/Badge.svelte';
  import { formatCount, formatDuration } from '../../ui/format';
  import { formatInterval, formatRate, idlePerDrop } from './figures';

  let { now, proposed }: Pick<Schemas['TuneGroup'], 'now' | 'proposed'> = $props();

  const players = $derived(proposed.saved - now.saved);
  const idle = $derived(idlePerDrop(proposed) - idlePerDrop(now));
  const sign = (change: number) => (change > 0 ? '+' : '−');
</script>

{#snippet figure(was: string, is: string, changed: boolean)}
  {#if changed}
    <span class="was muted">{was}</span>
    <ArrowRight size={14} aria-hidden="true" /><span class="visually-hidden">becomes</span>
  {/if}
  <strong>{is}</strong>
{/snippet}

<dl class="numeric">
  <div>
    <dt class="small muted">Returning players saved</dt>
    <dd class="row">
      {@render figure(formatRate(now.share), formatRate(proposed.share), players !== 0)}
      {#if players !== 0}
        <Badge tone={players > 0 ? 'good' : 'bad'}>
          {sign(players)}{formatCount(Math.abs(players), 'player')}
        </Badge>
      {/if}
    </dd>
    <dd class="small muted">95% interval: {formatInterval(proposed.share)}</dd>
  </div>
  <div>
    <dt class="small muted">Slot held idle, per drop</dt>
    <dd class="row">
      {@render figure(formatDuration(idlePerDrop(now)), formatDuration(idlePerDrop(proposed)), idle !== 0)}
      {#if idle !== 0}
        <Badge tone={idle > 0 ? 'warn' : 'good'}>{sign(idle)}{formatDuration(Math.abs(idle))}</Badge>
      {/if}
    </dd>
    <dd class="small muted">
      {formatDuration(proposed.idle_slot_ms)} over {formatCount(proposed.drops, 'drop')}
    </dd>
  </div>
</dl>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(270px, 1fr));
    gap: var(--space-3);
  }

  .row {
    gap: 6px;
  }

  .was {
    font-size: var(--text-lg);
  }

  strong {
    font-size: var(--text-xl);
    letter-spacing: -0.01em;
  }
</style>
