<script lang="ts">
  import Bell from '@lucide/svelte/icons/bell';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, body, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { route } from '../../shell/route.svelte';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import Time from '../../ui/Time.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import { dismissAlerts, loadAlerts } from './alerts.svelte';
  import WebhookForm from './WebhookForm.svelte';

  type Alert = Schemas['InboxAlert'];

  function evidenceOf({ rule, source, issue }: Alert): string {
    if (issue) return route.href(`/issues/${encodeURIComponent(issue)}`, { source });
    if (rule === 'quota_filling') return route.href('/inbox', { source, view: 'reports', q: 'kind:filed' });
    if (rule === 'events_lost') return route.href('/connect', { source });
    if (rule === 'match_dropped') return route.href('/inbox', { source, q: 'finding:server_failure' });
    return route.href('/tune', { source, period_ms: 86_400_000 });
  }

  const alerts = loadAlerts();
  const dismiss = new Action(dismissAlerts, toastError);
  const webhook = access.can('administer')
    ? load((signal) => body(api.GET('/api/v1/webhook', { signal })))
    : undefined;
</script>

<PageHeader title="Alerts" description="From every source, once for each episode.">
  {#if alerts.data?.some((alert) => !alert.dismissed)}
    <Button denied={access.denied('test')} onclick={() => dismiss.run(1, alerts.data?.[0]?.id ?? 1)}>
      Dismiss all
    </Button>
  {/if}
</PageHeader>

<div class="page">
  <Loaded from={alerts}>
    {#snippet children(all)}
      {#if all.length === 0}
        <EmptyState title="No alerts" icon={Bell}>
          Rejoin watches for a falling success rate, returns that cluster just past the grace period, a whole
          match dropping, and new or regressed issues.
        </EmptyState>
      {:else}
        <Card flush>
          <table class="table">
            <thead><tr><th>Alert</th><th>Source</th><th>Raised</th><th class="numeric">State</th></tr></thead>
            <tbody>
              {#each all as alert (alert.id)}
                <tr class={{ muted: alert.dismissed }}>
                  <th scope="row">
                    <div class="row">
                      <a href={evidenceOf(alert)}>{alert.text}</a>
                      {#if alert.delivery === 'delivered'}<Badge>Sent to the webhook</Badge>{/if}
                      {#if alert.delivery === 'failed'}<Badge tone="bad">
                          Not sent: {alert.failure}
                        </Badge>{/if}
                    </div>
                  </th>
                  <td>{alert.source}</td>
                  <td><Time at={alert.raised_at} /></td>
                  <td class="numeric">
                    <Button
                      small
                      variant={alert.dismissed ? 'quiet' : 'default'}
                      denied={alert.dismissed ? 'It is dismissed.' : access.denied('test')}
                      onclick={() => dismiss.run(alert.id, alert.id)}
                    >
                      {alert.dismissed ? 'Dismissed' : 'Dismiss'}
                    </Button>
                  </td>
                </tr>
              {/each}
            </tbody>
          </table>
        </Card>
      {/if}
    {/snippet}
  </Loaded>
  {#if webhook}
    <Loaded from={webhook}>{#snippet children(saved)}<WebhookForm {saved} />{/snippet}</Loaded>
  {/if}
</div>

<style>
  tbody th {
    width: 100%;
    overflow-wrap: anywhere;
  }

  td {
    white-space: nowrap;
  }
</style>
