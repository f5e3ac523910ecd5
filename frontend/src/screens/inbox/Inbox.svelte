<script lang="ts">
  import Pause from '@lucide/svelte/icons/pause';
  import Play from '@lucide/svelte/icons/play';
  import { access } from '../../api/access.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import Select from '../../ui/Select.svelte';
  import Split from '../../ui/Split.svelte';
  import SimulatedDay from '../tune/SimulatedDay.svelte';
  import DeleteReports from './DeleteReports.svelte';
  import Export from './Export.svelte';
  import Facet from './Facet.svelte';
  import Import from './Import.svelte';
  import IssueRows from './IssueRows.svelte';
  import { rememberInbox } from './links';
  import NothingFound from './NothingFound.svelte';
  import { paging } from './paging';
  import ReportRows from './ReportRows.svelte';
  import { inViewersZone, termsOf } from './search';
  import SearchBox from './SearchBox.svelte';

  const listEveryMs = 2000;
  const facetsEveryMs = 10_000;

  const views = [
    { value: 'issues', label: 'Issues' },
    { value: 'reports', label: 'Reports' },
  ] as const;
  const statuses = [
    { value: 'open', label: 'Open' },
    { value: 'regressed', label: 'Regressed' },
    { value: 'resolved', label: 'Resolved' },
    { value: 'ignored', label: 'Ignored' },
    { value: 'any', label: 'Any status' },
  ] as const;
  const orders = [
    { value: 'count', label: 'Most drops' },
    { value: 'last_seen', label: 'Last seen' },
    { value: 'first_seen', label: 'Newest' },
  ] as const;

  type Options<Value> = readonly [{ value: Value }, ...{ value: Value }[]];

  /** The option that a parameter of the address names, or else the first. */
  const chosen = <Value,>(name: string, options: Options<Value>) =>
    (options.find((option) => option.value === route.param(name)) ?? options[0]).value;
  const change = (name: string) => (value: string) =>
    route.go(route.with({ [name]: value, cursor: undefined }));

  const search = $derived(route.param('q'));
  const cursor = $derived(paging.cursor);
  const paused = $derived(route.param('paused') !== '');
  const view = $derived(chosen('view', views));
  const sort = $derived(chosen('sort', orders));
  const statusIsTyped = $derived(termsOf(search).some((term) => /^-?is:/i.test(term)));
  const status = $derived(view === 'reports' || statusIsTyped ? 'any' : chosen('status', statuses));
  // Facets, Export and Delete take reports, and must take only those of the issues that are listed.
  const within = $derived(view === 'reports' ? '' : status === 'any' ? 'has:issue' : `is:${status}`);
  const q = $derived([`source:${sources.name}`, within, inViewersZone(search)].filter(Boolean).join(' '));

  $effect(rememberInbox);

  const list = load(
    async (signal) => {
      const query = { q, cursor };
      return view === 'issues'
        ? { issues: await body(api.GET('/api/v1/issues', { params: { query: { ...query, sort } }, signal })) }
        : { reports: await body(api.GET('/api/v1/reports', { params: { query }, signal })) };
    },
    { keep: true },
  );
  const total = $derived((list.data?.issues ?? list.data?.reports)?.total ?? 0);
  const isEmpty = $derived(total === 0);

  // Facets cost more than the list, so they follow it and are repeated less often.
  const facets = load(
    async (signal) =>
      isEmpty
        ? []
        : (await body(api.GET('/api/v1/search/facets', { params: { query: { q } }, signal }))).items,
    { keep: true },
  );
  const shownFacets = $derived(
    facets.error ? [] : (facets.data ?? []).filter(({ field }) => field !== 'source'),
  );

  function reload() {
    list.reload();
    facets.reload();
  }

  poll(list, listEveryMs, () => !paused);
  poll(facets, facetsEveryMs, () => !paused);
</script>

<PageHeader title="Inbox">
  <Button variant="quiet" icon={paused ? Play : Pause} onclick={() => route.set({ paused: paused ? '' : 1 })}>
    {paused ? 'Resume updates' : 'Pause updates'}
  </Button>
  <Import />
  <Export {q} />
  {#if access.can('administer')}<DeleteReports {q} ondeleted={reload} />{/if}
</PageHeader>

<div class="page">
  <SimulatedDay />
  <div class="row">
    <Segmented label="View" options={views} bind:value={() => view, change('view')} />
    <SearchBox label="Search" {within} bind:value={() => search, change('q')} />
    {#if view === 'issues'}
      <Select
        label="Status"
        hideLabel
        options={statuses}
        disabled={statusIsTyped}
        bind:value={() => status, change('status')}
      />
      <Select label="Order" hideLabel options={orders} bind:value={() => sort, change('sort')} />
    {/if}
  </div>

  <Loaded from={list}>
    {#snippet children({ issues, reports })}
      {#if isEmpty}
        <NothingFound view={issues ? 'issues' : 'reports'} {search} {status} />
      {:else}
        <Split label="Filters" width="200px">
          {#if issues}<IssueRows page={issues} />{:else}<ReportRows page={reports} />{/if}
          {#snippet aside()}
            {#if issues}<p class="small muted">Counts are of reports.</p>{/if}
            {#each shownFacets as facet (facet.field)}<Facet {facet} {search} />{/each}
          {/snippet}
        </Split>
      {/if}
    {/snippet}
  </Loaded>
</div>
