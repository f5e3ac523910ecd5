<!-- @component One choice among a few, as radio buttons underneath. -->
<script lang="ts" generics="Value extends string">
  import type { LucideIcon } from '@lucide/svelte';
  import { formatCount } from './format';

  interface Props {
    label: string;
    value: Value;
    options: readonly { value: Value; label: string; icon?: LucideIcon; count?: number }[];
    iconsOnly?: boolean;
    disabled?: boolean;
  }

  let { label, value = $bindable(), options, iconsOnly = false, disabled = false }: Props = $props();

  const name = $props.id();
</script>

<div class="segments" role="radiogroup" aria-label={label}>
  {#each options as option (option.value)}
    <label title={iconsOnly ? option.label : undefined}>
      <input
        type="radio"
        {name}
        {disabled}
        checked={option.value === value}
        onchange={() => (value = option.value)}
      />
      {#if option.icon}<option.icon size={14} aria-hidden="true" />{/if}
      <span class={{ 'visually-hidden': iconsOnly }}>{option.label}</span>
      {#if option.count !== undefined}<span class="muted numeric">{formatCount(option.count)}</span>{/if}
    </label>
  {/each}
</div>

<style>
  .segments {
    display: inline-flex;
    flex-wrap: wrap;
    width: fit-content;
    max-width: 100%;
    min-height: var(--control-height);
    padding: 2px;
    border-radius: calc(var(--radius) + 1px);
    background: var(--hover);
  }

  label {
    position: relative;
    display: flex;
    align-items: center;
    gap: 6px;
    min-height: calc(var(--control-height) - 4px);
    padding: 0 9px;
    color: var(--text-muted);
    font-size: var(--text-sm);
    font-weight: 500;
    white-space: nowrap;
  }

  label,
  input {
    border-radius: calc(var(--radius) - 1px);
  }

  label:has(:checked) {
    background: var(--surface);
    box-shadow: var(--shadow);
    color: var(--text);
  }

  input {
    position: absolute;
    inset: 0;
    z-index: 1;
    width: 100%;
    height: 100%;
    margin: 0;
    outline-offset: -1px;
    background: none;
    appearance: none;
    cursor: pointer;
  }

  input:disabled {
    cursor: not-allowed;
  }
</style>
