<script lang="ts">
  import type { Schemas } from '../../../api/client';
  import { formatDuration } from '../../../ui/format';
  import type { Tone } from '../../../ui/tone';
  import { type Axis, formatOffset } from './axis';
  import Folded from './Folded.svelte';
  import Lane from './Lane.svelte';
  import Mark from './Mark.svelte';

  type Step = Schemas['DiagnoseStepRow'];

  let { steps, axis }: { steps: Step[]; axis: Axis } = $props();

  const anchors = $derived([
    steps.findIndex((step) => step.at_ms >= 0),
    ...steps.flatMap((step, index) => (step.broken ? index : [])),
  ]);

  function toneOf(step: Step): Tone {
    if (step.broken) return 'bad';
    if (step.step === 'synced') return 'good';
    return step.at_ms < 0 ? 'neutral' : 'accent';
  }
</script>

<Folded label="Handshake" rows={steps} {anchors}>
  {#snippet children(step)}
    <Lane
      name={step.label}
      id={step.session}
      notes={[step.note, step.fault && `Injected: ${step.fault}`, step.inferred && 'Inferred by the tap']}
      broken={step.broken}
      figure={formatOffset(step.at_ms)}
    >
      {@const tone = toneOf(step)}
      {#if step.took_ms > 0}
        {@const label = `${formatDuration(step.took_ms)} after the step above`}
        <Mark {axis} {tone} {label} look="thin" from={step.at_ms - step.took_ms} to={step.at_ms} />
      {/if}
      <Mark {axis} {tone} label={step.by && `Seen by the ${step.by}`} from={step.at_ms} />
    </Lane>
  {/snippet}
</Folded>
