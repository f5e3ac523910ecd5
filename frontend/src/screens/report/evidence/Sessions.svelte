<script lang="ts">
  import type { Schemas } from '../../../api/client';
  import { formatDuration, formatName } from '../../../ui/format';
  import type { Axis } from './axis';
  import Folded from './Folded.svelte';
  import Lane from './Lane.svelte';
  import Mark from './Mark.svelte';

  let { sessions, axis }: { sessions: Schemas['DiagnoseSessionBar'][]; axis: Axis } = $props();

  const names = { old: 'Old session', new: 'New session', refused: 'Refused attempt' };

  const ends = (span: Schemas['DiagnoseSpan']) => ({ from: span.from_ms, to: span.to_ms });
  const length = (span: Schemas['DiagnoseSpan']) => formatDuration(span.to_ms - span.from_ms);
</script>

<Folded label="Sessions" rows={sessions} anchors={[sessions.findIndex((session) => session.overlap)]}>
  {#snippet children(session)}
    {const { ghost, overlap, held, reason } = $derived(session)}
    <Lane
      name={names[session.role]}
      id={session.id}
      grade={overlap && 'bug'}
      notes={[
        ghost && `Ghost for ${length(ghost)}`,
        overlap && `Duplicate for ${length(overlap)}`,
        reason && formatName(reason),
        held && `Slot held ${length(held)}`,
      ]}
      figure={session.open ? 'open' : undefined}
    >
      {#if session.role === 'refused'}
        <Mark {axis} tone="bad" label="Refused" from={session.from_ms} />
      {:else}
        {const to = $derived((ghost ?? overlap)?.from_ms ?? (session.open ? Infinity : session.to_ms))}
        <Mark {axis} tone="good" label="Connected" from={session.from_ms} {to} />
      {/if}
      {#if held}<Mark {axis} tone="neutral" look="dashed" label="Slot held" {...ends(held)} />{/if}
      {#if ghost}<Mark
          {axis}
          tone="warn"
          look="striped"
          label="Ghost"
          from={ghost.from_ms}
          to={overlap?.from_ms ?? ghost.to_ms}
        />{/if}
      {#if overlap}<Mark {axis} tone="bad" look="striped" label="Duplicate" {...ends(overlap)} />{/if}
    </Lane>
  {/snippet}
</Folded>
