<!-- @component Text such as "30s" that is bound to milliseconds. Unreadable text blocks the enclosing form. -->
<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import type { FieldProps } from './Field.svelte';
  import { parseDuration, typedDuration } from './format';
  import TextField from './TextField.svelte';

  interface Props extends FieldProps, HTMLInputAttributes {
    /** Undefined while the field is empty or unreadable. */
    value?: number;
  }

  let { value = $bindable(), error, ...rest }: Props = $props();

  let typed = $state('');
  let editing = $state(false);

  // What was typed stays as typed for as long as it means the bound value.
  const text = $derived(
    parseDuration(typed) === value ? typed : value === undefined ? '' : typedDuration(value),
  );
  const problem = $derived(text.trim() && value === undefined ? 'Write it like 500ms, 30s or 2m.' : '');
</script>

<TextField
  {...rest}
  spellcheck={false}
  autocapitalize="off"
  error={problem && !editing ? problem : error}
  bind:value={
    () => text,
    (next = '') => {
      typed = next;
      value = parseDuration(next);
    }
  }
  onfocus={() => (editing = true)}
  onblur={() => (editing = false)}
  {@attach (input: HTMLInputElement) => input.setCustomValidity(problem)}
/>
