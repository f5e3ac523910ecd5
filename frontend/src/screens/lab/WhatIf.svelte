<!-- @component Runs the scenario again under another gap or policy. An empty field keeps the scenario's own value. -->
<script lang="ts">
  import RotateCw from '@lucide/svelte/icons/rotate-cw';
  import Button from '../../ui/Button.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import { typedDuration } from '../../ui/format';
  import Select from '../../ui/Select.svelte';
  import { durations } from '../policy/changes';
  import { type Bench, whileAway } from './bench.svelte';

  let { bench }: { bench: Bench } = $props();

  let draft = $derived(bench.variation);

  const run = $derived(bench.run.data);
  const gap = $derived(run?.steps.find((step) => step.for_ms)?.for_ms);
  const spell = (ms: number | undefined) => (ms ? typedDuration(ms) : undefined);

  function onsubmit(event: SubmitEvent) {
    event.preventDefault();
    bench.vary(draft);
  }
</script>

<form class="row" aria-label="What if" {onsubmit}>
  <div>
    <DurationField
      label="Gap"
      placeholder={spell(gap)}
      bind:value={() => draft.gap_ms, (ms) => (draft = { ...draft, gap_ms: ms })}
    />
  </div>
  {#each durations as { field, label } (field)}
    <div>
      <DurationField
        {label}
        placeholder={spell(run?.policy[field])}
        bind:value={
          () => draft.policy?.[field],
          (ms) => (draft = { ...draft, policy: { ...draft.policy, [field]: ms } })
        }
      />
    </div>
  {/each}
  <div>
    <Select
      label="While away"
      options={whileAway}
      bind:value={
        () => draft.policy?.while_away ?? run?.policy.while_away ?? 'shielded',
        (rule) => (draft = { ...draft, policy: { ...draft.policy, while_away: rule } })
      }
    />
  </div>
  <span class="row">
    <Button type="submit" icon={RotateCw} busy={bench.run.loading}>Run with these</Button>
    {#if bench.isVaried}<Button variant="quiet" onclick={() => bench.vary({})}>Reset</Button>{/if}
  </span>
</form>

<style>
  form {
    align-items: end;
  }

  div {
    width: 120px;
  }
</style>
