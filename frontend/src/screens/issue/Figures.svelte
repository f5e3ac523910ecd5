<script lang="ts">
  import type { Schemas } from '../../api/client';
  import Card from '../../ui/Card.svelte';
  import { formatCount, formatDateTime, formatDuration } from '../../ui/format';
  import Time from '../../ui/Time.svelte';
  import Trend from '../inbox/Trend.svelte';

  let { issue }: { issue: Schemas['NotedIssue'] } = $props();

  const dayMs = 86_400_000;

  const { trend } = $derived(issue);
  const step = $derived(
    trend.step_ms < dayMs ? formatDuration(trend.step_ms) : formatCount(trend.step_ms / dayMs, 'day'),
  );
</script>

<Card>
  <dl>
    <div>
      <dt>Drops</dt>
      <dd>{formatCount(issue.count)}</dd>
    </div>
    <div>
      <dt>Players affected</dt>
      <dd>{issue.players ? formatCount(issue.players) : 'Unknown'}</dd>
    </div>
    <div>
      <dt>First seen</dt>
      <dd><Time at={issue.first_seen} /></dd>
    </div>
    <div>
      <dt>Last seen</dt>
      <dd><Time at={issue.last_seen} /></dd>
    </div>
  </dl>
  <div>
    <Trend {trend} height={72} />
    <p class="row small muted">
      <span>{formatDateTime(trend.start)}</span>
      <span>A bar is {step}; the tallest is {formatCount(Math.max(...trend.counts), 'drop')}</span>
      <span>now</span>
    </p>
  </div>
</Card>

<style>
  dl {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(120px, 1fr));
    gap: var(--space-3);
  }

  dt {
    color: var(--text-muted);
    font-size: var(--text-sm);
  }

  dd {
    font-size: var(--text-xl);
    font-variant-numeric: tabular-nums;
    font-weight: 600;
    letter-spacing: -0.02em;
  }

  p {
    justify-content: space-between;
    margin-top: var(--space-1);
  }
</style>
