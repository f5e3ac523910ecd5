<!-- @component A whole page that runs one scenario, and lets it be stepped through, varied, edited and kept. -->
<script lang="ts">
  import { type Snippet, untrack } from 'svelte';
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import { Bench, type Original } from './bench.svelte';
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
    /** Tells this scenario's draft from any other's. */
    draftName: string;
    original: Original;
    /** The tab to start on. */
    opening: 'replay' | 'reports' | 'scenario';
    /** The report that the scenario reproduces, and the one of its own that answered to it. */
    reproduces?: { original: Schemas['ExplainedReport']; replay: Schemas['Report'] | undefined };
    /** Stands above all else. */
    children?: Snippet;
  }

  let { title, parent, draftName, original = $bindable(), opening, reproduces, children }: Props = $props();

  const bench = new Bench(
    untrack(() => draftName),
    () => original,
  );
  const run = $derived(bench.run.data);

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
  <Keep {bench} bind:original />
</PageHeader>

<div class="page">
  {@render children?.()}
  <WhatIf {bench} />

  <Tabs label="Views of the run" {tabs} bind:value={() => tab, (tab) => route.go(route.with({ tab }))}>
    {#if tab === 'scenario'}
      <Editor {bench} />
    {:else}
      <Outcome {bench} onmistake={() => route.go(route.with({ tab: 'scenario' }))} />
      {#if run}
        <div class="stack" inert={bench.run.loading}>
          {#if tab === 'replay'}
            {#key run}<Scrubber {run} />{/key}
          {:else if tab === 'sweep'}
            <Sweep {run} vary={(variation) => bench.vary(variation)} />
          {:else}
            <Reports {run} {reproduces} />
          {/if}
        </div>
      {/if}
    {/if}
  </Tabs>
</div>

<style>
  /* The run of an earlier text, until the next one comes. */
  [inert] {
    opacity: 0.4;
  }
</style>
