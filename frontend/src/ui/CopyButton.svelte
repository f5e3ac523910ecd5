<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import Copy from '@lucide/svelte/icons/copy';
  import Button from './Button.svelte';
  import { copyText } from './clipboard';
  import { toastError } from './toast.svelte';

  interface Props {
    text: string | (() => string);
    label?: string;
    iconOnly?: boolean;
    small?: boolean;
  }

  let { text, label = 'Copy', iconOnly = false, small = false }: Props = $props();

  let copied = $state(false);
  const icon = $derived(copied ? Check : Copy);

  function confirm() {
    copied = true;
    setTimeout(() => (copied = false), 1500);
  }

  function onclick() {
    copyText(typeof text === 'string' ? text : text()).then(confirm, toastError);
  }
</script>

{#if iconOnly}
  <Button small variant="quiet" {icon} {label} {onclick} />
{:else}
  <Button {small} {icon} {onclick}>{label}</Button>
{/if}
<span class="visually-hidden" aria-live="polite">{copied ? 'Copied' : ''}</span>
