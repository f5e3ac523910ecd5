<!-- @component A modal. With `onsubmit` its content is a form, so Enter presses the submit button in `actions`. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import type { Snippet } from 'svelte';
  import Button from './Button.svelte';

  interface Props {
    title: string;
    open: boolean;
    wide?: boolean;
    onsubmit?: () => unknown;
    actions?: Snippet;
    children: Snippet;
  }

  let { title, open = $bindable(), wide = false, onsubmit, actions, children }: Props = $props();

  let dialog = $state<HTMLDialogElement>();

  // The element outlives its content, since only a close() gives focus back to the opener.
  $effect(() => {
    if (open) dialog?.showModal();
    else dialog?.close();
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    onsubmit?.();
  }
</script>

<dialog bind:this={dialog} class={{ wide }} aria-label={title} onclose={() => (open = false)}>
  {#if open}
    <form class="stack" onsubmit={submit}>
      <h2>{title}</h2>
      {@render children()}
      {#if actions}<div class="row actions">{@render actions()}</div>{/if}
      <div class="close">
        <Button variant="quiet" icon={X} label="Close" onclick={() => (open = false)} />
      </div>
    </form>
  {/if}
</dialog>

<style>
  dialog {
    width: 460px;
    padding: 20px;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow-raised);
    color: var(--text);
  }

  .wide {
    width: 760px;
  }

  dialog::backdrop {
    background: rgb(10 11 16 / 50%);
  }

  h2 {
    padding-right: var(--space-6);
    overflow-wrap: anywhere;
  }

  .actions {
    justify-content: flex-end;
    margin-top: var(--space-2);
  }

  .close {
    position: absolute;
    top: var(--space-4);
    right: var(--space-3);
  }
</style>
