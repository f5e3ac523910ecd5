<!-- @component The histogram with the grace line, the token lifetime, and what they would do. -->
<script lang="ts">
  import Card from '../../ui/Card.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import { formatCount, formatDuration, formatName, forever } from '../../ui/format';
  import type { Snippet } from 'svelte';
  import { differs, type Limits, nearest, type Point, type Tuning } from './figures';
  import Gaps from './Gaps.svelte';
  import GraceLine from './GraceLine.svelte';
  import Outcome from './Outcome.svelte';

  interface Props {
    tuning: Tuning;
    limits: Limits;
    /** Those of them that are proposed, and not just as they are now. */
    moved: Partial<Limits>;
    proposed: Point;
    onmove: (limits: Partial<Limits>) => void;
    onrelease: () => void;
    actions: Snippet;
  }

  let { tuning, limits, moved, proposed, onmove, onrelease, actions }: Props = $props();

  const graces = $derived(tuning.grace_curve.map((point) => point.grace_ms));
  const lifetimes = $derived(tuning.lifetime_curve.map((point) => point.token_lifetime_ms));
  const apart = $derived(
    Object.entries(tuning.apart).map(
      ([why, count]) => `${formatCount(count)} ${formatName(why).toLowerCase()}`,
    ),
  );

  // What is typed counts once it is entered, or half-typed values would rescale the chart.
  let typed = $derived<Partial<Limits>>({
    grace_ms: shown('grace_ms'),
    token_lifetime_ms: shown('token_lifetime_ms'),
  });

  /** Players with different limits have no one value to show until another is proposed. */
  function shown(name: keyof Limits) {
    return differs(tuning, name) ? moved[name] : limits[name];
  }

  const now = (name: keyof Limits) =>
    differs(tuning, name) ? 'Now it differs' : `Now ${formatDuration(tuning.now[name])}`;

  const eachNow = (name: keyof Limits) =>
    tuning.present.map((own) => `${formatDuration(own[name])} for ${own.audience}`).join(', ');

  const outOfRange = (ms: number) =>
    ms < 100 || ms > 30 * 24 * 3_600_000 ? 'It must be from 100 ms to 30 days.' : undefined;

  function enter(name: keyof Limits, field: HTMLInputElement) {
    if (!field.validity.valid) return;
    onmove({ [name]: typed[name] });
    onrelease();
  }
</script>

<Card title="What if" description="Drag the line to try another grace period." {actions}>
  <Outcome now={tuning.now} {proposed} />
  <Gaps bins={tuning.histogram}>
    {#snippet overlay(span)}
      <GraceLine
        value={limits.grace_ms}
        now={tuning.now.grace_ms}
        steps={graces}
        {span}
        onmove={(grace_ms) => onmove({ grace_ms })}
        {onrelease}
      />
    {/snippet}
  </Gaps>
  <div class="limits">
    <DurationField
      label="Grace period"
      hint={now('grace_ms')}
      placeholder="As now"
      bind:value={() => typed.grace_ms, (grace_ms) => (typed = { ...typed, grace_ms })}
      check={(ms) => (ms === forever ? undefined : outOfRange(ms))}
      onchange={(event) => enter('grace_ms', event.currentTarget)}
    />
    <DurationField
      label="Token lifetime"
      hint={now('token_lifetime_ms')}
      placeholder="As now"
      bind:value={
        () => typed.token_lifetime_ms, (token_lifetime_ms) => (typed = { ...typed, token_lifetime_ms })
      }
      check={outOfRange}
      onchange={(event) => enter('token_lifetime_ms', event.currentTarget)}
    />
    <input
      type="range"
      aria-label="Proposed token lifetime"
      aria-valuetext={formatDuration(limits.token_lifetime_ms)}
      max={lifetimes.length - 1}
      bind:value={
        () => nearest(lifetimes, limits.token_lifetime_ms),
        (index) => onmove({ token_lifetime_ms: lifetimes[index] ?? limits.token_lifetime_ms })
      }
      onchange={onrelease}
    />
  </div>
  {#if differs(tuning, 'grace_ms')}<p>The grace period is now {eachNow('grace_ms')}.</p>{/if}
  {#if differs(tuning, 'token_lifetime_ms')}<p>
      The token lifetime is now {eachNow('token_lifetime_ms')}.
    </p>{/if}
  <p class="small muted">
    Heights are on a square-root scale, and the last bar holds all longer gaps. Grace runs from when the
    server notices a drop, so some gaps right of the line are saved too. {formatCount(
      tuning.drops - tuning.returned,
    )} never came back.
    {#if apart.length > 0}Counted apart, as no policy changes them: {apart.join(', ')}.{/if}
  </p>
</Card>

<style>
  .limits {
    display: grid;
    grid-template-columns: 110px 110px minmax(0, 1fr);
    align-items: start;
    gap: var(--space-3);
    padding-top: var(--space-3);
    border-top: 1px solid var(--border);
  }

  input {
    margin-top: 30px;
    accent-color: var(--mark-accent);
  }
</style>
