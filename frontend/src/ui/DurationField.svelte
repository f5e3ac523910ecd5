<!-- @component Text such as "30s" that is bound to milliseconds. Unreadable text blocks the enclosing form. -->
<script lang="ts">
  import type { HTMLInputAttributes } from 'svelte/elements';
  import type { FieldProps } from './Field.svelte';
  import { parseDuration, typedDuration } from './format';
  import TextField from './TextField.svelte';

  interface Props extends FieldProps, HTMLInputAttributes {
    /** Undefined while the field is empty or unreadable. */
    value?: number;
    /** Says why a readable value is refused, if it is. */
    check?: (ms: number) => string | undefined;
  }

  let { value = $bindable(), error, check, onchange, ...rest }: Props = $props();

  let typed = $state('');
  /** Half-typed text is not refused until it is entered. */
  let editing = $state(false);

  // What was typed stays as typed for as long as it means the bound value.
  const text = $derived(
    parseDuration(typed) === value ? typed : value === undefined ? '' : typedDuration(value),
  );
  const problem = $derived.by(() => {
    if (value !== undefined) return check?.(value) ?? '';
    return text.trim() ? 'Write it like 500ms, 30s or 2m.' : '';
  });
</script>

<TextField
  {...rest}
  spellcheck={false}
  autocapitalize="off"
  error={problem && !editing ? problem : error}
  bind:value={
    () => text,
    (next = '') => {
      [typed, editing] = [next, true];
      value = parseDuration(next);
    }
  }
  onchange={(event) => {
    editing = false;
    onchange?.(event);
  }}
  onblur={() => (editing = false)}
  {@attach (input: HTMLInputElement) => input.setCustomValidity(problem)}
/>
