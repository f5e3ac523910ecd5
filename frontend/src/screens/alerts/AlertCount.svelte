<script lang="ts">
  import Badge from '../../ui/Badge.svelte';
  import { loadAlerts, needsAttention } from './alerts.svelte';

  const alerts = loadAlerts();
  const unread = $derived(alerts.data?.filter(needsAttention).length ?? 0);
</script>

{#if unread > 0}<Badge tone="bad">{unread}<span class="visually-hidden"> new</span></Badge>{/if}
