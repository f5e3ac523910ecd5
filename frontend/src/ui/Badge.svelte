<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { Snippet } from 'svelte';
  import type { Tone } from './tone';

  interface Props {
    tone?: Tone;
    icon?: LucideIcon;
    title?: string;
    children: Snippet;
  }

  let { tone = 'neutral', icon: Icon, title, children }: Props = $props();
</script>

<span class="badge" data-tone={tone} {title}>
  {#if Icon}<Icon size={12} aria-hidden="true" />{/if}
  <span class="truncate">{@render children()}</span>
</span>

<style>
  .badge {
    display: inline-flex;
    flex: none;
    align-items: center;
    gap: var(--space-1);
    max-width: 100%;
    height: 20px;
    padding: 0 6px;
    border-radius: 5px;
    background: var(--tone-soft);
    color: var(--tone);
    font-size: var(--text-sm);
    font-weight: 500;
    vertical-align: middle;
  }
</style>
