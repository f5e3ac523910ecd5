<!-- @component A sentence from the API in which field names stand between backticks. -->
<script lang="ts">
  let { text }: { text: string } = $props();
</script>

{#each text.split('`') as part, index (index)}
  {#if index % 2}<code>{part}</code>{:else}{part}{/if}
{/each}

<style>
  code {
    padding: 1px 4px;
    border-radius: 4px;
    background: var(--hover);
    color: var(--text);
  }
</style>
