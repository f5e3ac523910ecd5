<script lang="ts">
  import Button from './Button.svelte';
  import Notice from './Notice.svelte';

  let { error, retry }: { error: Error; retry?: () => void } = $props();
</script>

<Notice tone="bad">
  {error.message}
  {#snippet actions()}
    {#if retry}<Button small onclick={() => retry()}>Try again</Button>{/if}
  {/snippet}
</Notice>
