<!-- @component The issues that a report is in, and the other reports that bear on it. -->
<script lang="ts">
  import type { Schemas } from '../../api/client';
  import Card from '../../ui/Card.svelte';
  import { formatName } from '../../ui/format';
  import Entry from '../inbox/Entry.svelte';
  import { headline } from '../inbox/headline';
  import { issueHref } from '../inbox/links';

  let { report }: { report: Schemas['ExplainedReport'] } = $props();

  function relation(link: Schemas['InboxLink']): string {
    if (link.relation === 'crash') return 'Server crash in this match';
    if (link.relation === 'dropped_by_crash') return `Drop of ${link.player ?? 'a player'} in this match`;
    return link.kind === 'filed' ? 'Filed report of this drop' : 'Capture of this drop';
  }
</script>

{#if report.issues.length + report.linked.length > 0}
  <Card title="Related">
    {#each report.issues as issue (issue.id)}
      <Entry state={issue.class} title={issue.title} href={issueHref(issue.id)}>
        {formatName(issue.regressed ? 'regressed' : issue.status)} issue
      </Entry>
    {/each}
    {#each report.linked as link (link.id)}
      <Entry {...headline(link)} title={relation(link)}>{link.message ?? headline(link).title}</Entry>
    {/each}
  </Card>
{/if}
