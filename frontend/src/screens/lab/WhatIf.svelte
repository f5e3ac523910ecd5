<!-- @component The scenario's gap and policy. A value that is entered is written into its text. -->
<script lang="ts">
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import { access } from '../../api/access.svelte';
  import Button from '../../ui/Button.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatDuration, typedDuration } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import { durations } from '../policy/changes';
  import type { Bench, Run } from './bench.svelte';
  import { checkGap, checkGrace, checkTerm } from './limits';

  let { bench }: { bench: Bench } = $props();

  type Values = Run['policy'] & { gap_ms?: number };

  const fields = [
    { field: 'gap_ms' as const, label: 'Gap', check: checkGap },
    ...durations.map(({ field, label }) => ({
      field,
      label,
      check: field === 'grace_ms' ? checkGrace : checkTerm,
    })),
  ];
  const whileAway = [
    { value: 'shielded', label: 'Shielded' },
    { value: 'vulnerable', label: 'Vulnerable' },
  ] as const;

  /** What has been typed and is not in the text yet. */
  let typed = $state<Values>({});
  let error = $state.raw<Error>();

  const run = $derived(bench.run.data);
  const written = $derived<Values>({ ...run?.policy, gap_ms: run?.gap?.for_ms });
  const shown = $derived({ ...written, ...typed });
  const denied = $derived(access.denied('test'));
  const gap = $derived.by(() => {
    if (!run?.gap) return run && 'No fault here has a duration, so there is no gap to vary.';
    const { fault, player = 'everyone', at_ms } = run.gap;
    return `The gap is the length of the ${fault} on ${player} at ${formatDuration(at_ms)}.`;
  });

  /** Leaves out a value that its field refuses, which stays there with the reason. */
  async function enter() {
    const usable = fields.filter(({ field, check }) => typed[field] !== undefined && !check(typed[field]));
    const entered: Values = Object.fromEntries(usable.map(({ field }) => [field, typed[field]]));
    if (typed.while_away) entered.while_away = typed.while_away;
    if (Object.keys(entered).length === 0) return;

    const { gap_ms, ...policy } = entered;
    error = undefined;
    try {
      await bench.vary({ gap_ms, policy });
      const isNewer = ([field, value]: [string, unknown]) =>
        value !== entered[field as keyof Values] || !(field in entered);
      typed = Object.fromEntries(Object.entries(typed).filter(isNewer));
    } catch (failure) {
      error = failure as Error;
    }
  }

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    if (bench.run.error) bench.run.reload();
    if (!bench.varying) void enter();
  }

  function goBack(change: () => void) {
    [typed, error] = [{}, undefined];
    change();
  }
</script>

<form class="row" aria-label="What if" {onsubmit}>
  {#each fields as { field, label, check } (field)}
    {const value = $derived(written[field])}
    <div>
      <DurationField
        {label}
        {check}
        placeholder={value === undefined ? undefined : typedDuration(value)}
        disabled={Boolean(denied) || (field === 'gap_ms' && run && !run.gap)}
        bind:value={() => shown[field], (ms) => (typed = { ...typed, [field]: ms })}
        onchange={enter}
      />
    </div>
  {/each}
  <div>
    <Select
      label="While away"
      options={whileAway}
      disabled={Boolean(denied) || !run}
      bind:value={
        () => shown.while_away ?? 'shielded',
        (rule) => {
          typed.while_away = rule;
          void enter();
        }
      }
    />
  </div>
  <span class="row">
    <Button type="submit" icon={RotateCw} {denied} busy={bench.varying}>Run with these</Button>
    {#if bench.canUndo}<Button variant="quiet" data-repeats onclick={() => goBack(() => bench.undo())}>
        Undo
      </Button>{/if}
    {#if bench.isEdited}<Button variant="quiet" onclick={() => goBack(() => bench.reset())}>
        Reset
      </Button>{/if}
  </span>
  <p class="small muted">{gap}</p>
</form>

{#if error}<ErrorState {error} retry={enter} />{/if}
{#if run?.steps.some(({ fault }) => fault === 'expired_token')}
  <Notice>
    The fault <code>expired_token</code> expires the token whatever its lifetime. To try other lifetimes, use
    <code>cut</code> and give the scenario a <code>token_age</code>.
  </Notice>
{/if}

<style>
  form {
    align-items: start;
  }

  div {
    flex: 1 1 104px;
    max-width: 124px;
  }

  /* It keeps its line while the text has a mistake, so that the editor holds still. */
  p {
    width: 100%;
    min-height: 1lh;
  }

  /* Level with the fields, below their labels. */
  @media (min-width: 761px) {
    span {
      margin-top: calc(var(--text-sm) * 1.5 + var(--space-1));
    }
  }
</style>
