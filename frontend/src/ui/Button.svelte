<script lang="ts">
  import type { LucideIcon } from '@lucide/svelte';
  import type { HTMLButtonAttributes } from 'svelte/elements';
  import Spinner from './Spinner.svelte';

  interface Props extends HTMLButtonAttributes {
    variant?: 'default' | 'primary' | 'quiet' | 'danger';
    small?: boolean;
    icon?: LucideIcon;
    /** Names a button that shows only an icon. */
    label?: string;
    /** Makes it a link that looks like a button. */
    href?: string;
    busy?: boolean;
    /** Why it cannot be used. Unlike `disabled`, it stays in the tab order so the reason can be read. */
    denied?: string;
  }

  let {
    variant = 'default',
    small = false,
    icon: Icon,
    label,
    href,
    busy = false,
    denied,
    title,
    onclick,
    children,
    ...rest
  }: Props = $props();

  const blocked = $derived(busy || Boolean(denied));
  const classes = $derived(['button', variant, { small, square: !children }]);
</script>

{#snippet content()}
  {#if busy}<Spinner />{:else if Icon}<Icon size={14} aria-hidden="true" />{/if}
  {@render children?.()}
{/snippet}

{#if href && !blocked}
  <a class={classes} {href} aria-label={label} title={title ?? label}>{@render content()}</a>
{:else}
  <button
    type="button"
    {...rest}
    class={classes}
    aria-label={label}
    aria-disabled={blocked || undefined}
    title={denied ?? title ?? label}
    onclick={(event) => {
      if (blocked) event.preventDefault();
      else onclick?.(event);
    }}
  >
    {@render content()}
  </button>
{/if}

<style>
  .button {
    --height: var(--control-height);
    display: inline-flex;
    flex: none;
    align-items: center;
    justify-content: center;
    gap: 6px;
    height: var(--height);
    padding: 0 11px;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--surface);
    box-shadow: var(--shadow);
    color: var(--text);
    font-weight: 500;
    text-decoration: none;
    white-space: nowrap;
    cursor: pointer;
  }

  .button:hover,
  .button[aria-pressed='true'] {
    background: var(--hover);
  }

  .primary,
  .primary:hover {
    border-color: transparent;
    background: var(--accent-solid);
    color: var(--on-accent);
  }

  .primary:hover {
    background: color-mix(in srgb, var(--accent-solid), black 12%);
  }

  .quiet {
    border-color: transparent;
    background: none;
    box-shadow: none;
    color: var(--text-muted);
  }

  .quiet:hover {
    color: var(--text);
  }

  .danger {
    color: var(--bad);
  }

  .small {
    --height: calc(var(--control-height) - 4px);
    padding: 0 var(--space-2);
  }

  .square {
    width: var(--height);
    padding: 0;
  }

  .button:disabled,
  .button[aria-disabled] {
    opacity: 0.55;
    cursor: not-allowed;
  }
</style>
