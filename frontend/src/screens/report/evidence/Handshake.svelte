<script lang="ts">
  import type { Schemas } from '../../../api/client';
  import { formatDuration } from '../../../ui/format';
  import { lookOf } from '../../../ui/states';
  import type { Tone } from '../../../ui/tone';
  import type { Axis } from './axis';
  import Folded from './Folded.svelte';
  import Lane from './Lane.svelte';
  import Mark from './Mark.svelte';

  type Step = Schemas['DiagnoseStepRow'];

  interface Props {
    steps: Step[];
    findings: Schemas['DiagnoseTitledFinding'][];
    axis: Axis;
  }

  let { steps, findings, axis }: Props = $props();

  // Whole milliseconds, since the steps of one handshake are often closer than a tenth of a second.
  const seconds = new Intl.NumberFormat('en-US', { minimumFractionDigits: 3, signDisplay: 'exceptZero' });

  const anchors = $derived([
    steps.findIndex((step) => step.at_ms >= 0),
    ...steps.flatMap((step, index) => (step.broken ? index : [])),
  ]);

  function toneOf(step: Step): Tone {
    if (step.at_ms >= 0 && (step.step === 'synced' || step.step === 'playing')) return 'good';
    return step.at_ms < 0 ? 'neutral' : 'accent';
  }
</script>

<Folded label="Handshake" rows={steps} {anchors}>
  {#snippet children(step, index)}
    {const grade = $derived(findings.find(({ evidence }) => evidence.event === index)?.class)}
    <Lane
      name={step.label}
      id={step.session}
      notes={[
        step.note,
        ...(step.facts ?? []),
        step.fault !== steps[index - 1]?.fault && step.fault && `Injected: ${step.fault}`,
        step.inferred && 'Inferred by the tap',
      ]}
      {grade}
      figure="{seconds.format(step.at_ms / 1000)} s"
    >
      {const tone = $derived(grade ? lookOf(grade).tone : toneOf(step))}
      {#if step.took_ms > 0}
        {const label = $derived(`${formatDuration(step.took_ms)} after the step above`)}
        <Mark {axis} {tone} {label} look="thin" from={step.at_ms - step.took_ms} to={step.at_ms} />
      {/if}
      <Mark {axis} {tone} label={step.by && `Seen by the ${step.by}`} from={step.at_ms} />
    </Lane>
  {/snippet}
</Folded>
