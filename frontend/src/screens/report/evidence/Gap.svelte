<script lang="ts">
  import type { Schemas } from '../../../api/client';
  import { formatDuration } from '../../../ui/format';
  import { type Axis, formatOffset } from './axis';
  import Lane from './Lane.svelte';
  import Mark from './Mark.svelte';

  let { gap, axis }: { gap: Schemas['DiagnoseGapBar']; axis: Axis } = $props();

  const { gap_ms: back, grace, token_expires_ms: expires } = $derived(gap);
  const missed = $derived(gap.late ? grace?.to_ms : undefined);
</script>

<Lane name="Player away" figure={back === undefined ? 'no return' : formatDuration(back)}>
  <Mark {axis} tone="warn" label="Away" from={0} to={missed ?? back ?? Infinity} />
  {#if missed !== undefined}
    <Mark {axis} tone="bad" look="striped" label="Too late" from={missed} to={back} />
  {/if}
</Lane>
{#if grace}
  <Lane name="Grace period" figure={formatDuration(grace.to_ms - grace.from_ms)}>
    <Mark
      {axis}
      tone="neutral"
      look="dashed"
      label="Until {formatOffset(grace.to_ms)}"
      from={grace.from_ms}
      to={grace.to_ms}
    />
  </Lane>
{/if}
{#if expires !== undefined}
  <Lane name="Token left at the drop" figure={formatDuration(Math.max(expires, 0))}>
    <Mark {axis} tone="accent" label="Valid" from={-Infinity} to={expires} />
  </Lane>
{/if}
