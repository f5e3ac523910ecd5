<!-- @component Whether the scenario as it stands meets its expectations, and each way in which its drops end. -->
<script lang="ts">
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatCount, formatName } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import type { Bench, Run } from './bench.svelte';

  /** `onmistake` leads to the line that an error names. */
  let { bench, onmistake }: { bench: Bench; onmistake: () => void } = $props();

  const mostNamed = 3;

  const run = $derived(bench.run.data);
  const error = $derived(bench.run.error);

  const words = (name: string) => formatName(name).toLowerCase();

  function spell({ players, outcome, reason, findings }: Run['endings'][number]): string {
    const unnamed = players.length - mostNamed;
    const who =
      players.slice(0, mostNamed).join(', ') + (unnamed > 0 ? ` and ${formatCount(unnamed)} more` : '');
    const why = findings.length > 0 ? findings.map(words).join(', ') : reason && words(reason);
    return `${who}: ${words(outcome)}${why ? ` (${why})` : ''}`;
  }

  function firstFew(sentences: string[]): string[] {
    const rest = sentences.length - mostNamed;
    return rest > 1 ? [...sentences.slice(0, mostNamed), `And ${formatCount(rest)} more.`] : sentences;
  }
</script>

{#if run && run.bugs.length > 0}
  <div class="row">
    <Segmented
      label="Server"
      options={[
        { value: 'on', label: 'With the mistake' },
        { value: 'off', label: 'Without it' },
      ]}
      bind:value={
        () => (bench.withoutBugs ? 'off' : 'on'),
        (bugs) => route.go(route.with({ bugs: bugs === 'off' ? bugs : undefined }))
      }
    />
    <code class="muted">{run.bugs.join(', ')}</code>
  </div>
{/if}

{#if error && bench.badLine}
  <Notice tone="bad">
    <p>{error.message}</p>
    <Button small onclick={onmistake}>Go to line {bench.badLine}</Button>
  </Notice>
{:else if error}
  <ErrorState {error} retry={bench.run.reload} />
{:else if bench.run.loading || !run}
  <Notice>Running…</Notice>
{:else}
  <Notice tone={run.failures.length > 0 ? 'bad' : 'good'}>
    <strong>
      {run.failures.length > 0 ? 'Failed' : 'Passed'}{bench.isEdited ? ' with your changes' : ''}.
    </strong>
    {run.endings.map(spell).join(' · ') || 'No player lost the link.'}
    {#each [...firstFew(run.failures), ...firstFew(run.skipped)] as sentence, index (index)}<p>
        {sentence}
      </p>{/each}
  </Notice>
{/if}
