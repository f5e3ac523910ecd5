<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { HTMLInputAttributes } from 'svelte/elements';
  import Field, { type FieldProps } from './Field.svelte';

  interface Props extends FieldProps, HTMLInputAttributes {
    value?: string;
    icon?: LucideIcon;
    mono?: boolean;
    element?: HTMLInputElement;
  }

  let {
    label,
    hideLabel,
    hint,
    error,
    value = $bindable(),
    element = $bindable(),
    icon: Icon,
    mono = false,
    ...rest
  }: Props = $props();
</script>

<Field {label} {hideLabel} {hint} {error}>
  {#snippet children(control)}
    <div class="box">
      {#if Icon}<span class="muted"><Icon size={14} aria-hidden="true" /></span>{/if}
      <input
        autocomplete="off"
        {...control}
        {...rest}
        class={['control', { mono }]}
        bind:value
        bind:this={element}
      />
    </div>
  {/snippet}
</Field>

<style>
  .box {
    position: relative;
    display: flex;
    align-items: center;
  }

  span {
    position: absolute;
    left: 9px;
    display: flex;
    pointer-events: none;
  }

  span + input {
    padding-left: 29px;
  }
</style>
