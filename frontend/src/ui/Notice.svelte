<!-- @component A message in the flow of a page. A `bad` one is announced at once. -->
<script lang="ts">
  import CircleAlert from '@lucide/svelte/icons/circle-alert';
  import CircleCheck from '@lucide/svelte/icons/circle-check';
  import Info from '@lucide/svelte/icons/info';
  import TriangleAlert from '@lucide/svelte/icons/triangle-alert';
  import type { Snippet } from 'svelte';
  import type { Tone } from './tone';

  let {
    tone = 'neutral',
    actions,
    children,
  }: { tone?: Tone; actions?: Snippet; children: Snippet } = $props();

  const icons = { neutral: Info, accent: Info, good: CircleCheck, warn: TriangleAlert, bad: CircleAlert };
  const Icon = $derived(icons[tone]);
</script>

<div class="notice" data-tone={tone} role={tone === 'bad' ? 'alert' : 'status'}>
  <span><Icon size={15} aria-hidden="true" /></span>
  <div class="text">{@render children()}</div>
  {#if actions}<div class="row actions">{@render actions()}</div>{/if}
</div>

<style>
  .notice {
    display: flex;
    flex-wrap: wrap;
    align-items: baseline;
    gap: var(--space-2);
    padding: var(--space-2) var(--space-3);
    border: 1px solid color-mix(in srgb, var(--tone-mark) 35%, transparent);
    border-radius: var(--radius);
    background: var(--tone-soft);
  }

  span {
    color: var(--tone);
    translate: 0 3px;
  }

  .actions {
    margin-left: auto;
  }

  .actions:empty {
    display: none;
  }

  .text {
    flex: 1 1 60%;
    min-width: 0;
    overflow-wrap: anywhere;
  }
</style>
