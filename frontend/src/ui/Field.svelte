<!-- @component The label, hint and error around a control. Spread the snippet's argument on the control. -->
<script lang="ts" module>
  export interface FieldProps {
    label: string;
    /** Keeps the label for screen readers only. */
    hideLabel?: boolean;
    hint?: string;
    error?: string;
  }
</script>

<script lang="ts">
  import type { Snippet } from 'svelte';

  interface Control {
    id: string;
    'aria-invalid': boolean;
    'aria-describedby': string | undefined;
  }

  let { label, hideLabel, hint, error, children }: FieldProps & { children: Snippet<[Control]> } = $props();

  const id = $props.id();
  const note = $derived(error ?? hint);
</script>

<div class="field">
  <label for={id} class={{ 'visually-hidden': hideLabel }}>{label}</label>
  {@render children({ id, 'aria-invalid': Boolean(error), 'aria-describedby': note && `${id}-note` })}
  {#if note}<p id="{id}-note" class={['small muted', { error }]}>{note}</p>{/if}
</div>

<style>
  .field {
    position: relative;
    display: flex;
    flex-direction: column;
    gap: var(--space-1);
    min-width: 0;
  }

  label {
    font-size: var(--text-sm);
    font-weight: 500;
  }

  .error {
    color: var(--bad);
  }
</style>
