<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Props {
    title?: string;
    description?: string;
    /** Drops the padding, for a table or list that runs edge to edge. */
    flush?: boolean;
    actions?: Snippet;
    children: Snippet;
  }

  let { title, description, flush = false, actions, children }: Props = $props();
</script>

<section aria-label={title}>
  {#if title}
    <header class="row">
      <div class="heading">
        <h2>{title}</h2>
        {#if description}<p class="small muted">{description}</p>{/if}
      </div>
      {@render actions?.()}
    </header>
  {/if}
  <div class={flush ? 'flush' : 'padded stack'}>{@render children()}</div>
</section>

<style>
  section {
    min-width: 0;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow);
  }

  header {
    padding: 10px var(--space-4);
    border-bottom: 1px solid var(--border);
  }

  .heading {
    flex: 1 1 140px;
    min-width: 0;
    overflow-wrap: anywhere;
  }

  h2 {
    font-size: var(--text-md);
  }

  .padded {
    padding: var(--space-4);
  }

  .flush {
    position: relative;
    overflow-x: auto;
    border-radius: 0 0 var(--radius-lg) var(--radius-lg);
  }
</style>
