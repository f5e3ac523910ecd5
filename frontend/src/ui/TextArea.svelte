<script lang="ts">
  import type { HTMLTextareaAttributes } from 'svelte/elements';
  import Field, { type FieldProps } from './Field.svelte';

  interface Props extends FieldProps, HTMLTextareaAttributes {
    value?: string;
    mono?: boolean;
  }

  let { label, hideLabel, hint, error, value = $bindable(), mono = false, ...rest }: Props = $props();
</script>

<Field {label} {hideLabel} {hint} {error}>
  {#snippet children(control)}
    <textarea rows={3} spellcheck={!mono} {...control} {...rest} class={['control', { mono }]} bind:value
    ></textarea>
  {/snippet}
</Field>

<style>
  textarea {
    resize: vertical;
  }
</style>
