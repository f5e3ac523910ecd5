<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import { formatName, parseDuration, typedDuration } from '../../ui/format';
  import FaultButton from './FaultButton.svelte';
  import type { FaultRuns } from './faultRuns.svelte';

  let { faults, runs }: { faults: Schemas['OfferedFault'][]; runs: FaultRuns } = $props();

  let forMs = $state<number | undefined>(parseDuration(route.param('for')) ?? 2000);
  let lag = $state<{ delay_ms?: number; jitter_ms?: number }>({ delay_ms: 300, jitter_ms: 100 });

  function inject({ name, lasts }: Schemas['OfferedFault'], form: HTMLFormElement | null) {
    if (!form?.reportValidity()) return;
    void runs.start(formatName(name), {
      fault: name,
      ...(lasts && { for_ms: forMs }),
      ...(name === 'lag' && lag),
    });
  }
</script>

<form class="stack" onsubmit={(event) => event.preventDefault()}>
  <div class="durations">
    <DurationField
      label="Lasts for"
      required
      bind:value={forMs}
      onchange={() => route.set({ for: forMs && typedDuration(forMs) })}
    />
    <DurationField label="Lag delay" bind:value={lag.delay_ms} />
    <DurationField label="Lag jitter" bind:value={lag.jitter_ms} />
  </div>
  <ul class="stack">
    {#each faults as fault (fault.name)}
      <FaultButton
        name={formatName(fault.name)}
        description={fault.description}
        {runs}
        onclick={(event) => inject(fault, event.currentTarget.form)}
      />
    {/each}
  </ul>
</form>

<style>
  .durations {
    display: grid;
    grid-template-columns: 136px 1fr 1fr;
    gap: 10px;
  }

  ul {
    gap: var(--space-2);
    padding: 0;
  }
</style>
