<script lang="ts">
  import X from '@lucide/svelte/icons/x';
  import Button from './Button.svelte';
  import Notice from './Notice.svelte';
  import { toasts } from './toast.svelte';
</script>

<section class="stack" aria-label="Notifications" aria-live="polite">
  {#each toasts.shown as toast (toast)}
    <div class="toast">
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
    </div>
  {/each}
</section>

<style>
  section {
    position: fixed;
    bottom: var(--space-4);
    left: 50%;
    z-index: 10;
    width: min(420px, 100vw - 2 * var(--space-4));
    translate: -50%;
  }

  .toast {
    border-radius: var(--radius);
    box-shadow: var(--shadow-raised);
  }

  span {
    display: flex;
    align-self: center;
    margin: -4px -6px -4px 0;
  }
</style>
