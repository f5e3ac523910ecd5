<script lang="ts">
  import Bug from '@lucide/svelte/icons/bug';
  import X from '@lucide/svelte/icons/x';
  import { access } from '../../api/access.svelte';
  import Badge from '../../ui/Badge.svelte';
  import Button from '../../ui/Button.svelte';
  import { formatCount } from '../../ui/format';
  import { toastError } from '../../ui/toast.svelte';
  import { plantBugs } from './plantBugs';

  let { match, bugs }: { match: string; bugs: string[] } = $props();
</script>

<div>
  <Badge tone="warn" icon={Bug} title={bugs.join(', ')}>
    Planted: {bugs.length === 1 ? bugs[0] : formatCount(bugs.length, 'bug')}
  </Badge>
  <Button
    small
    variant="quiet"
    icon={X}
    label="Remove the planted bugs"
    denied={access.denied('test')}
    onclick={() => plantBugs(match, []).catch(toastError)}
  />
</div>

<style>
  div {
    display: flex;
    align-items: center;
    gap: 2px;
  }
</style>
