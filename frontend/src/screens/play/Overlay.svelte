<!-- @component What the game tells its player about the connection. -->
<script lang="ts">
  import Button from '../../ui/Button.svelte';
  import { forever, formatCountdown, formatDuration, formatName } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import { now } from '../../ui/now';
  import Spinner from '../../ui/Spinner.svelte';
  import type { Game } from './game.svelte';

  let { game, onrejoin }: { game: Game; onrejoin: () => void } = $props();

  const greetingMs = 6000;
  const endings: Record<string, string> = {
    grace_expired: 'You were away too long, and your place was given up.',
    token_expired: 'Your sign-in to this match ran out while you were away.',
    token_used: 'Your sign-in to this match had already been used.',
    replaced: 'Another device took over your place.',
    unknown_session: 'The server could not find your place.',
    kicked: 'You were removed from the match.',
    match_ended: 'The match is over.',
    server_restarted: 'The server restarted, and the match was lost.',
    gave_up: 'The server could not be reached.',
  };

  const { phase, welcome } = $derived(game);
  const graceMs = $derived(welcome?.grace_ms ?? 0);
  const hold = $derived(graceMs >= forever ? 'until the match ends' : `for ${formatDuration(graceMs)}`);
  const missed = $derived.by(() => {
    const { missed: events = [], omitted } = welcome ?? {};
    const tally = events
      .filter((event, index) => events.indexOf(event) === index)
      .map((event) => {
        const times = events.filter((other) => other === event).length;
        return times > 1 ? `${event} ×${times}` : event;
      });
    return omitted ? [...tally, `${omitted} more`] : tally;
  });

  let greeted = $state.raw<typeof phase>();

  $effect(() => {
    const timer = setTimeout((shown: typeof phase) => (greeted = shown), greetingMs, phase);
    return () => clearTimeout(timer);
  });
</script>

{#if phase.name !== 'playing'}
  <div class="cover">
    <div class="box">
      {#if phase.name === 'stopped'}
        <strong role="alert">{endings[phase.reason] ?? formatName(phase.reason)}</strong>
        <code class="muted">{phase.reason}</code>
        <Button variant="primary" onclick={onrejoin}>Join again</Button>
      {:else if phase.name === 'joining'}
        <strong class="row" role="status"><Spinner />Joining</strong>
      {:else}
        <strong class="row" role="status"><Spinner />Connection lost. Reconnecting</strong>
        <span class="muted numeric">
          Away for {formatCountdown(now() - phase.since)}. A place is held {hold}.
        </span>
      {/if}
    </div>
  </div>
{:else if phase.awayMs !== undefined && greeted !== phase}
  <div class="greeting">
    {#if welcome?.resumed}
      <Notice tone="good">
        <strong>Back after {formatDuration(phase.awayMs)}.</strong>
        {#if missed.length > 0}Meanwhile: {missed.join(', ')}.{/if}
      </Notice>
    {:else}
      <Notice tone="warn">
        <strong>The server took you for a new player.</strong> Your progress is gone.
      </Notice>
    {/if}
  </div>
{/if}

<style>
  .cover {
    position: absolute;
    inset: 1px;
    display: grid;
    place-items: center;
    padding: var(--space-3);
    border-radius: var(--radius);
    background: color-mix(in srgb, var(--page) 60%, transparent);
  }

  .box {
    display: grid;
    justify-items: center;
    gap: var(--space-2);
    padding: var(--space-4) var(--space-5);
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow-raised);
    text-align: center;
  }

  .greeting {
    position: absolute;
    inset: var(--space-3) var(--space-3) auto;
    width: fit-content;
    margin: auto;
  }
</style>
