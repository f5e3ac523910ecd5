<!-- @component The bar at the top of a screen. Its children are the actions on the right. -->
<script lang="ts">
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    description?: string;
    /** The view above this one. */
    parent?: { label: string; href: string };
    children?: Snippet;
  }

  let { title, description, parent, children }: Props = $props();
</script>

<svelte:head><title>{title} · Rejoin</title></svelte:head>

<header class="row">
  <div class="heading">
    {#if parent}
      <a class="muted" href={parent.href}>{parent.label}</a>
      <ChevronRight size={14} aria-hidden="true" />
    {/if}
    <h1>{title}</h1>
    {#if description}<p class="muted truncate">{description}</p>{/if}
  </div>
  {#if children}<div class="row">{@render children()}</div>{/if}
</header>

<style>
  header {
    flex: none;
    min-height: 52px;
    padding: var(--space-2) var(--space-5);
    border-bottom: 1px solid var(--border);
    background: var(--surface);
  }

  .heading {
    display: flex;
    flex: 1 1 auto;
    align-items: center;
    gap: 6px;
    min-width: 0;
  }

  h1 {
    min-width: 0;
    overflow-wrap: anywhere;
  }

  a {
    font-size: var(--text-lg);
  }

  /* It takes what room is left, so only a long title moves the actions to a line of their own. */
  p {
    flex: 1;
    width: 0;
    margin-left: 6px;
  }

  @media (max-width: 760px) {
    header {
      padding-inline: var(--space-3);
    }

    p {
      display: none;
    }
  }
</style>
