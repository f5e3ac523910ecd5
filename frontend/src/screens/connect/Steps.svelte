<script lang="ts">
  import type { Snippet } from 'svelte';

  let { children }: { children: Snippet } = $props();
</script>

<ol class="stack">{@render children()}</ol>

<style>
  ol {
    gap: var(--space-4);
    margin-top: var(--space-1);
    padding: 0;
    counter-reset: step;
  }
</style>
