<script lang="ts">
  interface Props {
    label: string;
    hint?: string;
    checked: boolean;
    /** Why it cannot be used. */
    denied?: string;
  }

  let { label, hint, checked = $bindable(), denied }: Props = $props();

  const id = $props.id();
</script>

<div class="switch" title={denied}>
  <input
    {id}
    type="checkbox"
    role="switch"
    aria-describedby={hint && `${id}-hint`}
    disabled={Boolean(denied)}
    bind:checked
  />
  <label for={id}>{label}</label>
  {#if hint}<p id="{id}-hint" class="small muted">{hint}</p>{/if}
</div>

<style>
  .switch {
    display: grid;
    grid-template-columns: auto 1fr;
    align-items: center;
    column-gap: 10px;
  }

  label {
    font-weight: 500;
  }

  p {
    grid-column: 2;
  }

  input {
    width: 28px;
    height: 16px;
    margin: 0;
    border-radius: 8px;
    background: radial-gradient(circle, white 5.5px, transparent 6.5px) left / 16px no-repeat
      var(--mark-neutral);
    appearance: none;
    cursor: pointer;
    transition: background 0.12s;
  }

  input:checked {
    background-color: var(--accent-solid);
    background-position: right;
  }

  input:disabled {
    opacity: 0.55;
    cursor: not-allowed;
  }
</style>
