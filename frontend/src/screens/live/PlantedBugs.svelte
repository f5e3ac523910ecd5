<script lang="ts">
  import { access } from '../../api/access.svelte';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import { plantBugs } from './trials.svelte';

  let { match, bugs }: { match: string; bugs: string[] } = $props();
</script>

<Notice tone="warn">
  Planted: <code>{bugs.join(', ')}</code>
  {#snippet actions()}
    <Button small denied={access.denied('test')} onclick={() => plantBugs(match, []).catch(toastError)}>
      Remove
    </Button>
  {/snippet}
</Notice>
