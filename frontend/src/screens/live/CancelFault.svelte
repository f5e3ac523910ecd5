<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api } from '../../api/client';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import { toastError } from '../../ui/toast.svelte';

  let { id, ondone }: { id: string; ondone: () => void } = $props();

  const cancelling = new Action(async () => {
    const params = { path: { source: sources.name, id } };
    await api.POST('/api/v1/sources/{source}/faults/{id}/cancel', { params }).finally(ondone);
  }, toastError);
</script>

<Button small denied={access.denied('test')} busy={cancelling.busy} onclick={cancelling.run}>Cancel</Button>
