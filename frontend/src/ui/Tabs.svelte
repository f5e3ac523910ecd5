<!-- @component Tabs, with the chosen one's content as children. -->
<script lang="ts" generics="Value extends string">
  import type { Snippet } from 'svelte';
  import { formatCount } from './format';

  interface Props {
    label: string;
    value: Value;
    tabs: readonly { value: Value; label: string; count?: number }[];
    children: Snippet;
  }

  let { label, value = $bindable(), tabs, children }: Props = $props();

  const id = $props.id();
  const steps: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

  let panel = $state<HTMLElement>();

  function choose(next: Value) {
    value = next;
    panel?.scrollTo(0, 0);
  }

  function move(event: KeyboardEvent, from: number) {
    const step = steps[event.key];
    const next = step && tabs.at((from + step) % tabs.length);
    if (!next) return;
    choose(next.value);
    document.getElementById(`${id}-${next.value}`)?.focus();
  }
</script>

<div class="stack">
  <div role="tablist" aria-label={label}>
    {#each tabs as tab, index (tab.value)}
      <button
        type="button"
        role="tab"
        id="{id}-{tab.value}"
        aria-selected={tab.value === value}
        aria-controls={id}
        tabindex={tab.value === value ? 0 : -1}
        onclick={() => choose(tab.value)}
        onkeydown={(event) => move(event, index)}
      >
        {tab.label}
        {#if tab.count !== undefined}<span class="muted numeric small">{formatCount(tab.count)}</span>{/if}
      </button>
    {/each}
  </div>
  <div {id} class="stack" role="tabpanel" bind:this={panel} aria-labelledby="{id}-{value}">
    {@render children()}
  </div>
</div>

<style>
  [role='tablist'] {
    display: flex;
    flex: none;
    flex-wrap: wrap;
    gap: 0 20px;
    box-shadow: inset 0 -1px var(--border);
  }

  button {
    padding: var(--space-2) 0;
    border: 0;
    border-bottom: 2px solid transparent;
    outline-offset: -2px;
    background: none;
    color: var(--text-muted);
    font-weight: 500;
    white-space: nowrap;
    cursor: pointer;
  }

  button:hover,
  [aria-selected='true'] {
    color: var(--text);
  }

  [aria-selected='true'] {
    border-color: var(--mark-accent);
  }

  span {
    margin-left: 2px;
  }
</style>
