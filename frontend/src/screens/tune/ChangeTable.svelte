<script lang="ts">
  import type { Schemas } from '../../api/client';
  import Badge from '../../ui/Badge.svelte';
  import Time from '../../ui/Time.svelte';
  import { formatInterval, formatRate, type Rate } from './figures';

  let { changes }: { changes: Schemas['TuningHistory']['changes'] } = $props();

  const verdicts = {
    waiting: { tone: 'neutral', label: 'Waiting for drops' },
    no_prediction: { tone: 'neutral', label: 'Too few earlier drops' },
    as_predicted: { tone: 'good', label: 'As predicted' },
    better: { tone: 'accent', label: 'Better than predicted' },
    worse: { tone: 'bad', label: 'Worse than predicted' },
  } as const;
</script>

{#snippet cell(label: string, rate: Rate)}
  <td class="numeric" data-label={label}>
    {formatRate(rate)}<br /><span class="small muted">{formatInterval(rate)}</span>
  </td>
{/snippet}

<table class="table wraps">
  <thead>
    <tr>
      <th>Change</th>
      <th class="numeric">Before</th>
      <th class="numeric">Predicted</th>
      <th class="numeric">Actual</th>
      <th>Result</th>
    </tr>
  </thead>
  <tbody>
    {#each changes.toReversed() as change (change.version)}
      <tr>
        <th scope="row" class="wide">
          <strong>v{change.version}</strong>
          {change.summary}<br />
          <span class="small muted">
            <Time at={change.at} /> by {change.author}{change.note && `: ${change.note}`}
          </span>
        </th>
        <td class="numeric" data-label="Before">{formatRate(change.before)}</td>
        {@render cell('Predicted', change.predicted)}
        {@render cell('Actual', change.actual)}
        <td><Badge tone={verdicts[change.verdict].tone}>{verdicts[change.verdict].label}</Badge></td>
      </tr>
    {/each}
  </tbody>
</table>

<style>
  tbody th {
    overflow-wrap: anywhere;
  }
</style>
