<script lang="ts">
  import BellOff from '@lucide/svelte/icons/bell-off';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import CircleDot from '@lucide/svelte/icons/circle-dot';
  import Undo2 from '@lucide/svelte/icons/undo-2';
  import type { Schemas } from '../../api/client';
  import Badge from '../../ui/Badge.svelte';

  let { issue }: { issue: Schemas['InboxIssueLabel'] } = $props();
</script>

{#if issue.regressed}
  <Badge tone="bad" icon={Undo2}>Regressed</Badge>
{:else if issue.status === 'resolved'}
  <Badge tone="good" icon={CircleCheck}>Resolved{issue.resolved_in && ` in ${issue.resolved_in}`}</Badge>
{:else if issue.status === 'ignored'}
  <Badge icon={BellOff}>Ignored</Badge>
{:else}
  <Badge icon={CircleDot}>Open</Badge>
{/if}
