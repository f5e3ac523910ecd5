<script lang="ts">
  import DurationField from '../../ui/DurationField.svelte';
  import Select from '../../ui/Select.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { durations, type Override } from './changes';

  let { override, onchange }: { override: Override; onchange: (override: Override) => void } = $props();

  const whileAway = [
    { value: '', label: 'Same' },
    { value: 'shielded', label: 'Shielded' },
    { value: 'vulnerable', label: 'Vulnerable' },
  ] as const;

  function parse(text: string): Override['when'] {
    const conditions = text.split(',').filter((condition) => condition.trim());
    return Object.fromEntries(
      conditions.map((condition) => {
        const [name = '', ...value] = condition.split(':');
        return [name.trim(), value.join(':').trim()];
      }),
    );
  }

  function spell(when: Override['when']): string {
    return Object.entries(when)
      .map((condition) => condition.join(':'))
      .join(', ');
  }

  let typed = $state('');
  // What was typed stays as typed for as long as it means these conditions.
  const when = $derived(spell(parse(typed)) === spell(override.when) ? typed : spell(override.when));
</script>

<div class="fields">
  <div class="when">
    <TextField
      label="For players with"
      placeholder="connection:cellular, platform:ios"
      required
      mono
      bind:value={
        () => when,
        (text = '') => {
          typed = text;
          onchange({ ...override, when: parse(text) });
        }
      }
    />
  </div>
  <Select
    label="While away"
    options={whileAway}
    bind:value={
      () => override.while_away ?? '', (rule) => onchange({ ...override, while_away: rule || undefined })
    }
  />
  {#each durations as { field, label } (field)}
    <DurationField
      {label}
      placeholder="Same"
      bind:value={() => override[field], (ms) => onchange({ ...override, [field]: ms })}
    />
  {/each}
</div>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    gap: var(--space-2);
  }

  .when {
    grid-column: 1 / -2;
  }

  @media (max-width: 760px) {
    .fields {
      grid-template-columns: 1fr 1fr;
    }
  }
</style>
