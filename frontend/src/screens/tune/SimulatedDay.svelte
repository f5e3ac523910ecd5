<!-- @component Offers a simulated day to learn on or, in that day's own source, says what it is. -->
<script lang="ts">
  import FastForward from '@lucide/svelte/icons/fast-forward';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { api } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { toastError } from '../../ui/toast.svelte';

  /** Whether the source has too few drops to learn on. */
  let { offer = false }: { offer?: boolean } = $props();

  const source = 'simulated-day';
  const exists = $derived(sources.all.some(({ name }) => name === source));

  const simulate = new Action(async () => {
    await api.POST('/api/v1/simulated-day');
    route.go(route.href('/tune', { source }));
  }, toastError);
</script>

{#if sources.name === source}
  <Notice tone="accent">
    <strong>These players are simulated.</strong> Find a better grace period in
    <a href={route.href('/tune')}>Tune</a>, and the two planted bugs in the
    <a href={route.href('/inbox')}>Inbox</a>. Delete this source in Settings when you are done.
  </Notice>
{:else if offer}
  <Notice>
    Too few drops so far? Learn on a simulated day of bots, with two planted bugs. It goes in a source of its
    own.
    {#snippet actions()}
      {#if exists}
        <Button small href={route.href('/tune', { source })}>Open the simulated day</Button>
      {:else}
        <Button
          small
          icon={FastForward}
          busy={simulate.busy}
          denied={access.denied('test')}
          onclick={simulate.run}
        >
          Simulate a day
        </Button>
      {/if}
    {/snippet}
  </Notice>
{/if}

<style>
  a {
    text-decoration: underline;
  }
</style>
