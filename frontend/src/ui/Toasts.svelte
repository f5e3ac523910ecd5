<!-- @component A bar under the page. It takes room of its own, so that it covers no control. -->
<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Button from './Button.svelte';
  import Notice from './Notice.svelte';
  import { toasts } from './toast.svelte';
</script>

<section class="stack" aria-label="Notifications" aria-live="polite">
  {#each toasts.shown as toast (toast)}
    <Notice tone={toast.tone}>
      {toast.message}
      {#snippet actions()}
        {#if toast.link}<a href={toast.link.href} onclick={() => toasts.dismiss(toast)}>
            {toast.link.label}
          </a>{/if}
        <span>
          <Button small variant="quiet" icon={X} label="Dismiss" onclick={() => toasts.dismiss(toast)} />
        </span>
      {/snippet}
    </Notice>
  {/each}
</section>

<style>
  section {
    max-height: 40dvh;
    gap: var(--space-1);
    overflow-y: auto;
  }

  section:has(> :global(*)) {
    padding: var(--space-2) var(--space-3);
    border-top: 1px solid var(--border);
    background: var(--surface);
  }

  span {
    display: flex;
    align-self: center;
    margin: -4px -6px -4px 0;
  }
</style>
