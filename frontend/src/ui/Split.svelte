<!-- @component A main column with a narrow one beside it, or under it where there is no room. -->
<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    /** Names the narrow column. */
    label: string;
    width?: string;
    aside: Snippet;
    children: Snippet;
  }

  let { label, width = '264px', aside, children }: Props = $props();
</script>

<div class="split">
  <div class="main stack">{@render children()}</div>
  <section class="aside stack" aria-label={label} style:flex-basis={width}>{@render aside()}</section>
</div>

<style>
  .split {
    display: flex;
    flex-wrap: wrap;
    align-items: start;
    gap: var(--space-4);
  }

  .main {
    flex: 1000 1 560px;
  }

  .aside {
    flex-grow: 1;
  }
</style>
