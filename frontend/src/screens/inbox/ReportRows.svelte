<script lang="ts">
  import type { Schemas } from '../../api/client';
  import Badge from '../../ui/Badge.svelte';
  import { formatDuration, shortId } from '../../ui/format';
  import StateBadge from '../../ui/StateBadge.svelte';
  import Time from '../../ui/Time.svelte';
  import Entry from './Entry.svelte';
  import { headline } from './headline';
  import Rows from './Rows.svelte';

  let { page, size }: { page: Schemas['ListListedReport']; size?: number } = $props();
</script>

<Rows noun="report" {page} {size}>
  {#snippet head()}
    <th>Report</th>
    <th style:width="130px">Outcome</th>
    <th style:width="84px" class="numeric">Gap</th>
    <th style:width="104px" class="numeric">When</th>
  {/snippet}
  {#snippet row(report)}
    {const { player, match, findings, message, attributes } = $derived(report)}
    <td class="wide">
      <Entry {...headline(report)}>
        {#snippet badges()}
          {#if findings.length > 1}<Badge>+{findings.length - 1} more</Badge>{/if}
          {#if report.kind === 'filed'}<Badge tone="accent">Filed</Badge>{/if}
        {/snippet}
        {[
          player ? shortId(player) : 'Unknown player',
          match && shortId(match),
          attributes?.platform,
          findings[0] && (message ?? findings[0].summary),
        ]
          .filter(Boolean)
          .join(' · ')}
      </Entry>
    </td>
    <td>
      {#if report.still_away}
        <StateBadge state="away" label="Not back yet" />
      {:else}
        <StateBadge state={report.outcome ?? 'unknown'} />
      {/if}
    </td>
    <td class="numeric" data-label="Gap">
      {report.gap_ms === undefined ? '–' : formatDuration(report.gap_ms)}
    </td>
    <td class="numeric small muted">
      {#if report.at}<Time at={report.at} />{/if}
    </td>
  {/snippet}
</Rows>
