<script lang="ts">
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import { draft } from '../../ui/draft.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import { formatName, parseDuration, typedDuration } from '../../ui/format';
  import Select from '../../ui/Select.svelte';
  import TextField from '../../ui/TextField.svelte';
  import FaultButton from './FaultButton.svelte';
  import { defaultSettings, faultRequest, problemsOf } from './faultSettings';
  import type { Injections } from './injections.svelte';

  let { faults, injections }: { faults: Schemas['OfferedFault'][]; injections: Injections } = $props();

  const form = draft('live.faults', defaultSettings);
  form.value.for_ms = parseDuration(route.param('for')) ?? form.value.for_ms;

  const problems = $derived(problemsOf(form.value));
  const networks = $derived(faults.filter(({ network }) => network));
</script>

{#snippet buttons(listed: Schemas['OfferedFault'][])}
  <ul class="stack">
    {#each listed as offered (offered.name)}
      <FaultButton
        name={formatName(offered.name)}
        description={offered.description}
        {injections}
        request={() => faultRequest(offered, form.value)}
        owns={({ fault, recipe }) => fault === offered.name && !recipe}
      />
    {/each}
  </ul>
{/snippet}

<div class="stack">
  <div class="settings">
    <DurationField
      label="Lasts for"
      error={problems.for_ms}
      bind:value={form.value.for_ms}
      onchange={() => route.set({ for: form.value.for_ms && typedDuration(form.value.for_ms) })}
    />
    <DurationField label="Lag delay" error={problems.delay_ms} bind:value={form.value.delay_ms} />
    <DurationField label="Lag jitter" error={problems.jitter_ms} bind:value={form.value.jitter_ms} />
    <Select
      label="One way blocks"
      options={[
        { value: 'down', label: 'Receiving' },
        { value: 'up', label: 'Sending' },
      ]}
      bind:value={form.value.direction}
    />
    <TextField label="Loss, %" inputmode="numeric" error={problems.percent} bind:value={form.value.percent} />
    <TextField
      label="Throttle, kbps"
      inputmode="numeric"
      error={problems.kbps}
      bind:value={form.value.kbps}
    />
  </div>
  {@render buttons(faults.filter(({ network }) => !network))}
  {#if networks.length > 0}
    <h3 class="small muted">Networks</h3>
    {@render buttons(networks)}
  {/if}
</div>

<style>
  .settings {
    display: grid;
    grid-template-columns: 136px 1fr 1fr;
    align-items: start;
    gap: 10px;
  }

  ul {
    gap: var(--space-2);
    padding: 0;
  }
</style>
