<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { sources } from '../../shell/sources.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import { formatCount } from '../../ui/format';
  import Select from '../../ui/Select.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { durations } from './changes';
  import type { Row } from './form';

  let {
    override,
    graceTold,
    onchange,
  }: { override: Row; graceTold: boolean; onchange: (override: Row) => void } = $props();

  const whileAway = [
    { value: '', label: 'Same' },
    { value: 'shielded', label: 'Shielded' },
    { value: 'vulnerable', label: 'Vulnerable' },
  ] as const;

  const players = $derived(override.players);
  const reach = load(
    (signal) => {
      const params = { path: { source: sources.name }, query: { players } };
      return body(api.GET('/api/v1/sources/{source}/policy/reach', { params, signal }));
    },
    { keep: true },
  );
  const hint = $derived.by(() => {
    if (reach.error || !reach.data) return 'As in a search: connection:cellular platform:ios,android';
    const { players, of } = reach.data;
    if (of === 0) return 'No player has dropped yet, so its reach is unknown.';
    const recent = formatCount(of, 'recent player');
    return players
      ? `Matches ${formatCount(players)} of ${recent}.`
      : `Matches none of ${recent}. Check the spelling.`;
  });
</script>

<div class="fields">
  <div class="when">
    <TextField
      label="For players with"
      placeholder="connection:cellular platform:ios"
      required
      mono
      {hint}
      bind:value={() => players, (players = '') => onchange({ ...override, players })}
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
      disabled={graceTold && field === 'grace_ms'}
      bind:value={() => override[field], (ms) => onchange({ ...override, [field]: ms })}
    />
  {/each}
</div>

<style>
  .fields {
    display: grid;
    grid-template-columns: repeat(4, 1fr);
    align-items: start;
    gap: var(--space-2);
  }

  .when {
    grid-column: 1 / -2;
  }

  @media (max-width: 760px) {
    .fields {
      grid-template-columns: 1fr 1fr;
    }

    .when {
      grid-column: 1 / -1;
    }
  }
</style>
