<!-- @component A report's summary, policy and attributes. A linked value opens the reports that share it. -->
<script lang="ts">
  import type { Schemas } from '../../api/client';
  import Card from '../../ui/Card.svelte';
  import Facts, { type Fact } from '../../ui/Facts.svelte';
  import { formatDateTime, formatDuration, formatName } from '../../ui/format';
  import { reportsHref } from '../inbox/links';
  import { term } from '../inbox/search';

  let { report }: { report: Schemas['ExplainedReport'] } = $props();

  function linked(
    name: string,
    field: string,
    value: string | undefined,
    spell: (value: string) => string = String,
  ): Fact {
    return { name, value: value && spell(value), href: value && reportsHref(term(field, value)) };
  }

  const timed = (name: string, ms: number | undefined): Fact => ({
    name,
    value: ms !== undefined && formatDuration(ms),
  });

  const drop = $derived([
    { name: 'When', value: report.at && formatDateTime(report.at) },
    linked('Player', 'player', report.player),
    linked('Match', 'match', report.match),
    report.still_away
      ? { name: 'Outcome', value: 'Not back yet' }
      : linked('Outcome', 'outcome', report.outcome, formatName),
    linked('Reason', 'reason', report.reason, formatName),
    linked('Session ended by', 'cause', report.cause, formatName),
    timed('Gap', report.gap_ms),
    timed('Server noticed after', report.noticed_ms),
    timed('Token age', report.token_age_ms),
    timed('Into the match', report.match_time_ms),
    { name: 'Slot on return', value: report.slot_held !== undefined && (report.slot_held ? 'Held' : 'Gone') },
    linked('Kind', 'kind', report.kind, formatName),
  ]);

  const policy = $derived([
    timed('Grace period', report.policy?.grace_ms),
    timed('Token lifetime', report.policy?.token_lifetime_ms),
    timed('Heartbeat timeout', report.policy?.heartbeat_timeout_ms),
    { name: 'While away', value: formatName(report.policy?.while_away ?? '') },
  ]);

  // The prefix keeps an attribute named like a field, such as "reason", apart from that field.
  const attributes = $derived(
    Object.entries(report.attributes ?? {}).map(([name, value]) =>
      linked(name, `attr.${name}`, String(value)),
    ),
  );
</script>

<Card title="Details"><Facts facts={drop} /></Card>
{#if attributes.length > 0}<Card title="Attributes"><Facts facts={attributes} /></Card>{/if}
{#if policy.some((fact) => fact.value)}<Card title="Policy at the drop"><Facts facts={policy} /></Card>{/if}
