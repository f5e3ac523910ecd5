<!-- @component Whether a run met its expectations, and how each player's last drop ended. -->
<script lang="ts">
  import { formatCount, formatName } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import type { Run } from './bench.svelte';

  let { run, varied }: { run: Run; varied: boolean } = $props();

  const mostNamed = 4;

  const endings = $derived(
    run.reports.slice(0, mostNamed).map(({ player, outcome = 'unknown', findings }) => {
      const found = findings.map(({ name }) => formatName(name).toLowerCase()).join(', ');
      return `${player ?? ''}: ${formatName(outcome).toLowerCase()}${found && ` (${found})`}`;
    }),
  );
  const unnamed = $derived(run.reports.length - endings.length);
</script>

<Notice tone={run.failures.length > 0 ? 'bad' : 'good'}>
  <strong>{run.failures.length > 0 ? 'Failed' : 'Passed'}{varied ? ' with your changes' : ''}.</strong>
  {endings.join(' · ') || 'No player lost the link.'}
  {#if unnamed > 0}and {formatCount(unnamed)} more{/if}
  {#each run.failures as failure, index (index)}<p>{failure}</p>{/each}
  {#each run.skipped as step, index (index)}<p>Skipped: {step}</p>{/each}
</Notice>
