<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api, type Schemas } from '../../api/client';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import { formatDateTime } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import { toastError } from '../../ui/toast.svelte';

  let { trial, onended }: { trial: Schemas['InboxTrial']; onended: () => void } = $props();

  const end = new Action(async (keep: boolean) => {
    await api
      .DELETE('/api/v1/sources/{source}/trial', {
        params: { path: { source: sources.name }, query: { keep } },
      })
      .finally(onended);
  }, toastError);
</script>

<Notice tone="accent">
  Policy v{trial.version} is on trial: {trial.summary}. It reverts by itself on {formatDateTime(
    trial.ends_at,
  )}.
  {#snippet actions()}
    <Button small busy={end.busy} denied={access.denied('set_policy')} onclick={() => end.run(true)}>
      Keep it
    </Button>
    <Button small busy={end.busy} denied={access.denied('set_policy')} onclick={() => end.run(false)}>
      Revert now
    </Button>
  {/snippet}
</Notice>
