<!-- @component Runs the scenario of a run over a grid of gap against grace period or token lifetime. -->
<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import { typedDuration } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import type { Run, Variation } from './bench.svelte';
  import { type Ends, gridOf, usualEnds } from './grid';
  import { checkGap, checkGrace, checkTerm } from './limits';
  import OutcomeMap from './OutcomeMap.svelte';

  let { run, vary }: { run: Run; vary: (variation: Variation) => Promise<void> } = $props();

  const axes = [
    { value: 'grace', label: 'Grace period', check: checkGrace },
    { value: 'token_lifetime', label: 'Token lifetime', check: checkTerm },
  ] as const;

  const axis = $derived(axes.find(({ value }) => value === route.param('axis')) ?? axes[0]);
  const tokenAge = $derived.by(() => {
    const age = run.reports.find(({ id }) => id === run.gap?.report)?.token_age_ms ?? 0;
    return age - (age % 1000);
  });
  const usual = $derived(usualEnds(axis.value, run.policy.grace_ms ?? 0, tokenAge));
  const gapsTo = $derived(Number(route.param('gaps_to')) || undefined);
  const valuesTo = $derived(Number(route.param('values_to')) || undefined);
  const ends = $derived({ gaps_to: gapsTo ?? usual.gaps_to, values_to: valuesTo ?? usual.values_to });
  let typed = $derived<Partial<Ends>>({ gaps_to: gapsTo, values_to: valuesTo });

  const map = load(async (signal) => {
    const denied = access.denied('test');
    if (denied) throw new Error(denied);
    const { label } = axis;
    const grid = gridOf(axis.value, ends, tokenAge);
    const request = { yaml: run.yaml, without_bugs: run.withoutBugs, ...grid };
    return { label, grid, ...(await body(api.POST('/api/v1/lab/sweeps', { body: request, signal }))) };
  });

  const open = new Action(async (variation: Variation) => {
    // The usual ends follow the scenario, which a cell changes. Back must lead to the same map.
    const [here, there] = [
      route.with({ ...ends }),
      route.with({ tab: 'reports', report: 'gap', at: undefined }),
    ];
    const before = location.hash;
    await vary(variation);
    if (location.hash !== before) return;
    route.go(here, { replace: true });
    route.go(there);
  }, toastError);

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    route.set(typed);
    if (map.error) map.reload();
  }
</script>

<Card>
  <form class="row" aria-label="Grid" {onsubmit}>
    <Segmented
      label="Gap against"
      options={axes}
      bind:value={() => axis.value, (axis) => route.set({ axis, values_to: undefined })}
    />
    <div>
      <DurationField
        label="Values up to"
        placeholder={typedDuration(usual.values_to)}
        check={axis.check}
        bind:value={() => typed.values_to, (ms) => (typed = { ...typed, values_to: ms })}
      />
    </div>
    <div>
      <DurationField
        label="Gaps up to"
        placeholder={typedDuration(usual.gaps_to)}
        check={checkGap}
        bind:value={() => typed.gaps_to, (ms) => (typed = { ...typed, gaps_to: ms })}
      />
    </div>
    <Button type="submit" busy={map.loading}>Sweep</Button>
  </form>
  <Loaded from={map}>
    {#snippet children(swept)}
      <p class="small muted">
        Each cell is the worst ending for {run.gap?.player ?? 'any player'}, with the rest of the scenario as
        it is.
      </p>
      <OutcomeMap {...swept} onopen={open.run} />
    {/snippet}
  </Loaded>
</Card>

<style>
  form {
    align-items: end;
  }

  div {
    width: 110px;
  }
</style>
