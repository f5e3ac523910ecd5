<!-- @component A whole page that runs one scenario, and lets it be stepped through, varied, edited and kept. -->
<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import Loading from '../../ui/Loading.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import { Bench } from './bench.svelte';
  import Editor from './Editor.svelte';
  import Keep from './Keep.svelte';
  import Outcome from './Outcome.svelte';
  import Reports from './Reports.svelte';
  import Scrubber from './Scrubber.svelte';
  import Sweep from './Sweep.svelte';
  import WhatIf from './WhatIf.svelte';

  interface Props {
    title: string;
    parent: { label: string; href: string };
    yaml: string;
    /** The id of the saved case that this is, if it is one. */
    saved?: string;
    /** The tab to start on. */
    opening: 'replay' | 'reports' | 'scenario';
    /** The report that the scenario reproduces, and the one of its own that answered to it. */
    reproduces?: { original: Schemas['ExplainedReport']; replay: Schemas['Report'] | undefined };
    /** Stands above all else. */
    children?: Snippet;
  }

  let { title, parent, yaml, saved, opening, reproduces, children }: Props = $props();

  const bench = new Bench(untrack(() => yaml));
  const run = $derived(bench.run.error ? undefined : bench.run.data);

  const tabs = $derived([
    {
      value: 'reports',
      label: reproduces ? 'Side by side' : 'Reports',
      count: reproduces ? undefined : run?.reports.length,
    },
    { value: 'replay', label: 'Step through' },
    { value: 'sweep', label: 'Sweep' },
    { value: 'scenario', label: 'Scenario' },
  ]);
  const tab = $derived(tabs.find(({ value }) => value === route.param('tab'))?.value ?? opening);
</script>

<PageHeader title={reproduces ? title : run?.name || title} {parent}>
  <Keep {bench} {saved} />
</PageHeader>

<div class="page">
  {@render children?.()}
  <WhatIf {bench} />
  {#if bench.run.error}
    <ErrorState error={bench.run.error} />
  {:else if run}
    {#if run.bugs.length > 0}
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
    <Outcome {run} varied={bench.isVaried} />
  {/if}

  <Tabs label="Views of the run" {tabs} bind:value={() => tab, (tab) => route.go(route.with({ tab }))}>
    {#if tab === 'scenario'}
      <Editor
        bind:text={bench.draft}
        error={bench.run.error}
        busy={bench.run.loading}
        onrun={() => bench.submit()}
      />
    {:else if !run}
      {#if !bench.run.error}<Loading label="Running" />{/if}
    {:else if tab === 'replay'}
      {#key run}<Scrubber {run} />{/key}
    {:else if tab === 'sweep'}
      <Sweep yaml={bench.submitted} withoutBugs={bench.withoutBugs} graceMs={run.policy.grace_ms} />
    {:else}
      <Reports {run} {reproduces} planted={bench.withoutBugs ? [] : run.bugs} />
    {/if}
  </Tabs>
</div>
