<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import type { Snippet } from 'svelte';

  let { title, done = false, children }: { title: string; done?: boolean; children: Snippet } = $props();
</script>

<li data-tone={done ? 'good' : 'neutral'}>
  <span class={['number', { done }]}>
    {#if done}<Check size={13} role="img" aria-label="Done:" />{/if}
  </span>
  <div class="stack">
    <h2>{title}</h2>
    {@render children()}
  </div>
</li>

<style>
  li {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    gap: var(--space-3);
    counter-increment: step;
  }

  .stack {
    gap: var(--space-2);
  }

  h2 {
    font-size: var(--text-md);
    line-height: 22px;
  }

  .number {
    display: grid;
    width: 22px;
    height: 22px;
    place-items: center;
    border-radius: 50%;
    background: var(--tone-soft);
    color: var(--tone);
    font-size: var(--text-sm);
    font-weight: 600;
  }

  .number:not(.done)::before {
    content: counter(step);
  }
</style>
