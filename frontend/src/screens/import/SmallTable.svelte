<!-- @component A dense table in a box of its own, which scrolls so that the buttons around it stay in view. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  let { label, wraps = false, children }: { label: string; wraps?: boolean; children: Snippet } = $props();
</script>

<!-- svelte-ignore a11y_no_noninteractive_tabindex (a box that scrolls must take focus) -->
<div tabindex="0" role="region" aria-label={label}>
  <table class={['table small', { wraps }]}>{@render children()}</table>
</div>

<style>
  div {
    position: relative;
    max-height: 260px;
    contain: inline-size;
    overflow: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }

  div :global(:is(th, td)) {
    max-width: 220px;
    padding: var(--space-1) var(--space-2);
  }
</style>
