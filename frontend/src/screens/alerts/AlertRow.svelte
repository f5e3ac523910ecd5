<script lang="ts">
  import BellRing from '@lucide/svelte/icons/bell-ring';
  import Check from '@lucide/svelte/icons/check';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { route } from '../../shell/route.svelte';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import Time from '../../ui/Time.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import { type Alert, dismissAlerts, needsAttention, resendAlert } from './alerts.svelte';

  let { alert }: { alert: Alert } = $props();

  function evidenceOf({ rule, source, issue }: Alert): string {
    if (issue) return route.href(`/issues/${encodeURIComponent(issue)}`, { source });
    if (rule === 'quota_filling') return route.href('/inbox', { source, view: 'reports', q: 'kind:filed' });
    if (rule === 'events_lost') return route.href('/connect', { source });
    if (rule === 'match_dropped') return route.href('/inbox', { source, q: 'finding:server_failure' });
    return route.href('/tune', { source, period_ms: 86_400_000 });
  }

  const dismiss = new Action(() => dismissAlerts(alert.id, alert.id), toastError);
  const resend = new Action(() => resendAlert(alert.id), toastError);
  const denied = access.denied('test');
</script>

<tr>
  <td>
    {#if alert.ended_at}
      <Badge icon={Check}>Ended</Badge>
    {:else}
      <Badge tone={alert.dismissed ? 'neutral' : 'bad'} icon={BellRing}>
        {alert.dismissed ? 'Open, dismissed' : 'Open'}
      </Badge>
    {/if}
  </td>
  <th scope="row" class="wide">
    <a href={evidenceOf(alert)}>{alert.text}</a>
    <p class="small muted">
      {alert.source} · started <Time at={alert.raised_at} />
      {#if alert.ended_at}· ended <Time at={alert.ended_at} />{/if}
    </p>
    {#if alert.present}<p class="small muted">
        {alert.ended_at ? 'At the end' : 'Now'}: {alert.present}
      </p>{/if}
    {#if alert.delivery === 'failed'}
      <p><Badge tone="bad">Not sent: {alert.failure}</Badge></p>
    {:else if alert.failure}
      <p><Badge tone="warn">Retrying: {alert.failure}</Badge></p>
    {/if}
  </th>
  <td>
    <div class="row">
      {#if alert.delivery === 'pending'}
        <span class="muted">Sending…</span>
      {:else}
        <span class="muted">{alert.delivery === 'delivered' ? 'Sent' : 'Not sent'}</span>
        <Button small variant="quiet" {denied} busy={resend.busy} onclick={resend.run}>
          {alert.delivery === 'none' ? 'Send' : 'Resend'}
        </Button>
      {/if}
    </div>
  </td>
  <td class="numeric">
    {#if needsAttention(alert)}<Button small {denied} busy={dismiss.busy} onclick={dismiss.run}>
        Dismiss
      </Button>{/if}
  </td>
</tr>

<style>
  th {
    width: 100%;
    overflow-wrap: anywhere;
  }

  td {
    white-space: nowrap;
  }

  .row {
    flex-wrap: nowrap;
  }
</style>
