<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import { reportHref } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import CopyButton from '../../ui/CopyButton.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import Split from '../../ui/Split.svelte';
  import IssueStatus from '../inbox/IssueStatus.svelte';
  import { inboxHref, reportsHref } from '../inbox/links';
  import { paging } from '../inbox/paging';
  import ReportRows from '../inbox/ReportRows.svelte';
  import Verdict from '../report/evidence/Verdict.svelte';
  import Activity from './Activity.svelte';
  import Assignee from './Assignee.svelte';
  import Concentration from './Concentration.svelte';
  import Figures from './Figures.svelte';
  import Triage from './Triage.svelte';

  let { id }: { id: string } = $props();

  const refreshMs = 5000;
  const pageSize = 20;

  const cursor = $derived(paging.cursor);

  const issue = load((signal) => body(api.GET('/api/v1/issues/{id}', { params: { path: { id } }, signal })));
  const reports = load(
    (signal) =>
      body(
        api.GET('/api/v1/reports', {
          params: { query: { q: `issue:${id}`, cursor, limit: pageSize } },
          signal,
        }),
      ),
    { keep: true },
  );
  poll(issue, refreshMs);
  poll(reports, refreshMs);

  // A browser copies only straight from a click, so the ticket is kept ready.
  const revision = $derived(issue.data && `${issue.data.count} ${issue.data.notes.at(-1)?.at ?? ''}`);
  const ticket = load(
    async (signal) =>
      revision
        ? body(api.GET('/api/v1/issues/{id}/ticket', { params: { path: { id } }, signal }))
        : undefined,
    { keep: true },
  );

  $effect(() => sources.follow(issue.data?.source));
</script>

<PageHeader title={issue.data?.title ?? 'Issue'} parent={{ label: 'Inbox', href: inboxHref() }}>
  {#if ticket.data}<CopyButton label="Copy as ticket" text={ticket.data.markdown} />{/if}
  {#if issue.data}<Assignee bind:issue={issue.data} /><Triage bind:issue={issue.data} />{/if}
</PageHeader>

<div class="page">
  <Loaded from={issue}>
    {#snippet children(shown)}
      <Split label="Concentration and activity" width="280px">
        <Verdict grade={shown.class} sentence={shown.summary} fix={shown.fix}>
          <IssueStatus issue={shown} />
          {#if shown.finding && shown.cause}<code>{shown.cause}</code>{/if}
          <a class="latest small" href={reportHref(shown.latest_report)}>From the latest report</a>
        </Verdict>
        <Figures issue={shown} />
        <div class="row">
          <h2>Reports</h2>
          <Button small href={reportsHref(`issue:${id}`)}>Filter or export</Button>
        </div>
        <Loaded from={reports}>
          {#snippet children(page)}<ReportRows {page} size={pageSize} />{/snippet}
        </Loaded>
        {#snippet aside()}
          <Concentration issue={shown} />
          <Activity bind:issue={() => shown, (noted) => (issue.data = noted)} />
        {/snippet}
      </Split>
    {/snippet}
  </Loaded>
</div>

<style>
  h2 {
    flex: 1;
    font-size: var(--text-md);
  }

  .latest {
    margin-left: auto;
  }
</style>
