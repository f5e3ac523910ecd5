<script lang="ts">
  import Bell from '@lucide/svelte/icons/bell';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import AlertRow from './AlertRow.svelte';
  import { dismissAlerts, loadAlerts, needsAttention } from './alerts.svelte';
  import WebhookForm from './WebhookForm.svelte';

  const alerts = loadAlerts();
  const dismiss = new Action(dismissAlerts, toastError);
</script>

<PageHeader title="Alerts" description="From every source, from their start to their end.">
  {#if alerts.data?.some(needsAttention)}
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
          <table class="table wraps">
            <thead>
              <tr>
                <th>State</th><th>Alert</th><th>Webhook</th><th>
                  <span class="visually-hidden">Actions</span>
                </th>
              </tr>
            </thead>
            <tbody>
              {#each all.toSorted((a, b) => Number(Boolean(a.ended_at)) - Number(Boolean(b.ended_at))) as alert (alert.id)}<AlertRow
                  {alert}
                />{/each}
            </tbody>
          </table>
        </Card>
      {/if}
    {/snippet}
  </Loaded>
  {#if access.can('administer')}<WebhookForm />{/if}
</div>
