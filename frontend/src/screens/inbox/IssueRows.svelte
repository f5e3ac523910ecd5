<script lang="ts">
  import User from '@lucide/svelte/icons/user';
  import type { Schemas } from '../../api/client';
  import Badge from '../../ui/Badge.svelte';
  import { formatCount } from '../../ui/format';
  import Time from '../../ui/Time.svelte';
  import Entry from './Entry.svelte';
  import IssueStatus from './IssueStatus.svelte';
  import { issueHref } from './links';
  import Rows from './Rows.svelte';
  import Trend from './Trend.svelte';

  let { page }: { page: Schemas['ListIssue'] } = $props();
</script>

<Rows noun="issue" {page}>
  {#snippet head()}
    <th>Issue</th>
    <th style:width="111px">Trend</th>
    <th style:width="72px" class="numeric">Drops</th>
    <th style:width="68px" class="numeric">Players</th>
    <th style:width="100px" class="numeric">Last seen</th>
  {/snippet}
  {#snippet row(issue)}
    {const [hotspot] = $derived(issue.concentration)}
    <td class="wide">
      <Entry state={issue.class} title={issue.title} href={issueHref(issue.id)}>
        {#snippet badges()}
          {#if issue.regressed || issue.status !== 'open'}<IssueStatus {issue} />{/if}
          {#if issue.assignee}<Badge tone="accent" icon={User} title="Assignee">{issue.assignee}</Badge>{/if}
          {#if hotspot}<Badge>
              {Math.round(hotspot.share * 100)}% {hotspot.attribute}
              {hotspot.value}
            </Badge>{/if}
        {/snippet}
        {#if !issue.finding}
          Reports that have only a message
        {:else}
          {#if issue.cause}<code>{issue.cause}</code> ·{/if}
          {issue.summary}
        {/if}
      </Entry>
    </td>
    <td><Trend trend={issue.trend} height={24} /></td>
    <td class="numeric" data-label="Drops"><strong>{formatCount(issue.count)}</strong></td>
    <td class="numeric" data-label="Players">{issue.players ? formatCount(issue.players) : '–'}</td>
    <td class="numeric small muted"><Time at={issue.last_seen} /></td>
  {/snippet}
</Rows>
