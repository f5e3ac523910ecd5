<!-- @component A tap's grace period, which replaces the source's own only when that is asked for. -->
<script lang="ts">
  import { api, body } from '../../../api/client';
  import { load } from '../../../api/load.svelte';
  import { sources } from '../../../shell/sources.svelte';
  import DurationField from '../../../ui/DurationField.svelte';
  import { formatDuration } from '../../../ui/format';
  import Switch from '../../../ui/Switch.svelte';

  interface Props {
    source: string;
    value?: number;
    replace: boolean;
  }

  let { source, value = $bindable(), replace = $bindable() }: Props = $props();

  const exists = $derived(sources.all.some(({ name }) => name === source));
  const status = load(async (signal) =>
    exists
      ? body(api.GET('/api/v1/sources/{source}/policy/status', { params: { path: { source } }, signal }))
      : undefined,
  );
  const stated = $derived(status.data?.unstated === false ? status.data.policy.grace_ms : undefined);
  // Game servers may be following the default, which nobody stated.
  const inForce = $derived(status.data?.servers.length ? status.data.policy.grace_ms : stated);
  const conflicts = $derived(inForce && value && value !== inForce && !status.data?.grace_told);

  $effect(() => {
    if (!conflicts) replace = false;
  });
</script>

<DurationField
  label="Grace period"
  hint={stated
    ? `Leave it empty to keep the ${formatDuration(stated)} in the policy of ${source}.`
    : 'How long the server holds a dropped player’s slot, such as 30s. The wire does not show it.'}
  bind:value
/>
{#if conflicts && inForce}
  <Switch
    label="Replace the {formatDuration(inForce)} in the policy"
    hint="Game servers that fetch the policy will use the new grace period."
    bind:checked={replace}
  />
{/if}
