<!-- @component Says that a view is empty; its children say how to fill it. -->
<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';

  interface Props {
    title: string;
    icon: LucideIcon;
    actions?: Snippet;
    children?: Snippet;
  }

  let { title, icon: Icon, actions, children }: Props = $props();
</script>

<div class="empty">
  <span class="muted"><Icon size={20} aria-hidden="true" /></span>
  <strong>{title}</strong>
  {#if children}<p class="muted">{@render children()}</p>{/if}
  {#if actions}<div class="row">{@render actions()}</div>{/if}
</div>

<style>
  .empty {
    display: flex;
    flex-direction: column;
    align-items: center;
    gap: var(--space-1);
    max-width: 440px;
    margin: auto;
    padding: 40px var(--space-4);
    text-align: center;
    overflow-wrap: anywhere;
  }

  span {
    display: flex;
    margin-bottom: var(--space-2);
    padding: 10px;
    border-radius: var(--radius-lg);
    background: var(--hover);
  }

  .row {
    justify-content: center;
    margin-top: var(--space-3);
  }
</style>
