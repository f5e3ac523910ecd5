<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Card from '../../ui/Card.svelte';
  import { draft } from '../../ui/draft.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import Split from '../../ui/Split.svelte';
  import Tabs from '../../ui/Tabs.svelte';
  import { onFilesDropped } from '../import/drop';
  import Importer from '../import/Importer.svelte';
  import Coverage from './Coverage.svelte';
  import Engines from './engines/Engines.svelte';
  import Guide from './Guide.svelte';
  import Light from './Light.svelte';
  import TapGuide from './TapGuide.svelte';
  import { ways } from './ways';

  const refreshMs = 1500;

  /** The simulated server takes nothing from outside, so it stands for "no source yet". */
  const source = sources.current && sources.name !== 'sim' ? sources.name : undefined;
  const way = $derived(ways.find(({ value }) => value === route.param('way')) ?? ways[0]);

  const keys = $state({ server: '', reporter: '' });
  const address = draft('connect.address', access.url('/').slice(0, -1));
  let files = $state.raw<File[]>([]);

  const coverage = load(async (signal) =>
    source
      ? body(api.GET('/api/v1/sources/{source}/coverage', { params: { path: { source } }, signal }))
      : undefined,
  );
  poll(coverage, refreshMs, () => source !== undefined);
  const intakeOf = (name: string) => coverage.data?.intakes.find((intake) => intake.way === name);
  const tabs = $derived(ways.map((tab) => ({ ...tab, count: intakeOf(tab.value)?.count })));

  $effect(() =>
    onFilesDropped((dropped) => {
      files = dropped;
      route.set({ way: 'file' });
    }),
  );
</script>

<PageHeader title="Connect" description="Every way in ends in the same reports and the same diagnosis" />

<div class="page">
  {#if coverage.error}<ErrorState error={coverage.error} retry={coverage.reload} />{/if}
  <Engines />
  <Split label="Coverage" width="280px">
    <Card>
      <Tabs
        label="Ways in"
        {tabs}
        bind:value={() => way.value, (value) => route.go(route.with({ way: value }))}
      >
        {const intake = $derived(intakeOf(way.value))}
        <p>{way.about}</p>
        {#if 'role' in way}
          {#key way}
            <Guide {way} {source} {intake} bind:key={keys[way.role]} bind:address={address.value} />
          {/key}
        {:else if way.value === 'tap'}
          <TapGuide {way} {intake} />
        {:else}
          <Importer bind:files />
          {#if intake}<Light {way} {intake} />{/if}
        {/if}
      </Tabs>
    </Card>
    {#snippet aside()}<Coverage coverage={coverage.data} />{/snippet}
  </Split>
</div>
