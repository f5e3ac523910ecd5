<!-- @component Runs a scenario over a grid of gap against grace period or token lifetime. -->
<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import OutcomeMap from './OutcomeMap.svelte';

  interface Props {
    yaml: string;
    withoutBugs: boolean;
    graceMs?: number;
  }

  let { yaml, withoutBugs, graceMs = 30_000 }: Props = $props();

  const [columns, rows] = [12, 6];
  const axes = [
    { value: 'grace', label: 'Grace period' },
    { value: 'token_lifetime', label: 'Token lifetime' },
  ] as const;

  /** Twice the grace period puts its deadline in the middle of the map. */
  const usualReach = $derived(2 * graceMs);

  const axis = $derived(axes.find(({ value }) => value === route.param('axis')) ?? axes[0]);
  const gapsTo = $derived(Number(route.param('gaps_to')) || usualReach);
  const valuesTo = $derived(Number(route.param('values_to')) || usualReach);
  let typed = $derived<{ gaps_to?: number; values_to?: number }>({ gaps_to: gapsTo, values_to: valuesTo });

  const evenly = (count: number, to: number) =>
    Array.from({ length: count }, (_, n) => Math.ceil(((n + 1) * to) / count));

  const map = load(
    async (signal) => {
      const { label } = axis;
      const grid = { axis: axis.value, gaps_ms: evenly(columns, gapsTo), values_ms: evenly(rows, valuesTo) };
      return {
        label,
        grid,
        ...(await body(
          api.POST('/api/v1/lab/sweeps', { body: { yaml, without_bugs: withoutBugs, ...grid }, signal }),
        )),
      };
    },
    { keep: true },
  );

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    route.set(typed);
  }
</script>

<Card>
  <form class="row" aria-label="Grid" {onsubmit}>
    <Segmented
      label="Gap against"
      options={axes}
      bind:value={() => axis.value, (axis) => route.set({ axis })}
    />
    <div>
      <DurationField
        label="Values up to"
        bind:value={() => typed.values_to, (ms) => (typed = { ...typed, values_to: ms })}
      />
    </div>
    <div>
      <DurationField
        label="Gaps up to"
        bind:value={() => typed.gaps_to, (ms) => (typed = { ...typed, gaps_to: ms })}
      />
    </div>
    <Button type="submit" busy={map.loading}>Sweep</Button>
  </form>
  <Loaded from={map}>
    {#snippet children(swept)}<OutcomeMap {...swept} />{/snippet}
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
