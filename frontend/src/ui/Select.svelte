<script lang="ts" generics="Value extends string">
  import ChevronDown from '@lucide/svelte/icons/chevron-down';
  import type { HTMLSelectAttributes } from 'svelte/elements';
  import Field, { type FieldProps } from './Field.svelte';

  interface Props extends FieldProps, HTMLSelectAttributes {
    value: Value;
    options: readonly { value: Value; label: string }[];
  }

  let { label, hideLabel, hint, error, value = $bindable(), options, ...rest }: Props = $props();
</script>

<Field {label} {hideLabel} {hint} {error}>
  {#snippet children(control)}
    <div class="box">
      <select {...control} {...rest} class="control truncate" bind:value>
        {#each options as option (option.value)}
          <option value={option.value}>{option.label}</option>
        {/each}
      </select>
      <span class="muted"><ChevronDown size={14} aria-hidden="true" /></span>
    </div>
  {/snippet}
</Field>

<style>
  .box {
    position: relative;
    display: flex;
    align-items: center;
  }

  select {
    padding-right: 28px;
    appearance: none;
  }

  span {
    position: absolute;
    right: var(--space-2);
    display: flex;
    pointer-events: none;
  }
</style>
