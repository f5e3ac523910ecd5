<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import { formatName, parseDuration, typedDuration } from '../../ui/format';
  import Select from '../../ui/Select.svelte';
  import TextField from '../../ui/TextField.svelte';
  import FaultButton from './FaultButton.svelte';
  import type { Fault, FaultRuns } from './faultRuns.svelte';

  let { faults, runs }: { faults: Schemas['OfferedFault'][]; runs: FaultRuns } = $props();

  let forMs = $state<number | undefined>(parseDuration(route.param('for')) ?? 2000);
  let lag = $state<Partial<Fault>>({ delay_ms: 300, jitter_ms: 100 });
  let percent = $state('20');
  let kbps = $state('32');
  let direction = $state<'up' | 'down'>('down');

  const settings: Record<string, Partial<Fault>> = $derived({
    lag,
    loss: { percent: Number(percent) },
    throttle: { kbps: Number(kbps) },
    one_way: { direction },
  });
  const networks = $derived(faults.filter(({ network }) => network));

  function inject({ name, lasts }: Schemas['OfferedFault'], form: HTMLFormElement | null) {
    if (!form?.reportValidity()) return;
    void runs.start(formatName(name), { ...settings[name], fault: name, ...(lasts && { for_ms: forMs }) });
  }
</script>

{#snippet buttons(listed: Schemas['OfferedFault'][])}
  <ul class="stack">
    {#each listed as fault (fault.name)}
      <FaultButton
        name={formatName(fault.name)}
        description={fault.description}
        {runs}
        onclick={(event) => inject(fault, event.currentTarget.form)}
      />
    {/each}
  </ul>
{/snippet}

<form class="stack" onsubmit={(event) => event.preventDefault()}>
  <div class="settings">
    <DurationField
      label="Lasts for"
      required
      bind:value={forMs}
      onchange={() => route.set({ for: forMs && typedDuration(forMs) })}
    />
    <DurationField label="Lag delay" bind:value={lag.delay_ms} />
    <DurationField label="Lag jitter" bind:value={lag.jitter_ms} />
    <Select
      label="One way blocks"
      options={[
        { value: 'down', label: 'Receiving' },
        { value: 'up', label: 'Sending' },
      ]}
      bind:value={direction}
    />
    <TextField label="Loss, %" type="number" min="1" max="100" required bind:value={percent} />
    <TextField label="Throttle, kbps" type="number" min="1" max="1000000" required bind:value={kbps} />
  </div>
  {@render buttons(faults.filter(({ network }) => !network))}
  {#if networks.length > 0}
    <h3 class="small muted">Networks</h3>
    {@render buttons(networks)}
  {/if}
</form>

<style>
  .settings {
    display: grid;
    grid-template-columns: 136px 1fr 1fr;
    gap: 10px;
  }

  ul {
    gap: var(--space-2);
    padding: 0;
  }
</style>
