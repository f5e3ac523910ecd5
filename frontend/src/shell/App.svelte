<script lang="ts">
  import { untrack } from 'svelte';
  import { access } from '../api/access.svelte';
  import { load } from '../api/load.svelte';
  import Loading from '../ui/Loading.svelte';
  import { theme } from '../ui/theme.svelte';
  import { toasts } from '../ui/toast.svelte';
  import Toasts from '../ui/Toasts.svelte';
  import Shell from './Shell.svelte';
  import { boot, isSignInLink } from './signin';
  import SignInForm from './SignInForm.svelte';

  const booted = load(() => untrack(boot));

  // Before other effects, so that a canvas which redraws reads the new theme's tokens.
  $effect.pre(() => {
    document.documentElement.dataset.theme = theme.current;
  });

  // What was said to one person is not for the sign-in form, or for the next.
  $effect(() => {
    if (!access.me) toasts.shown = [];
  });

  // The window has no Back button, so it takes the browser's keys for one.
  function travel(event: KeyboardEvent) {
    const by = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!access.inWindow || !event.altKey || !by || event.defaultPrevented) return;
    if ((event.target as Element).closest('input, textarea')) return;
    event.preventDefault();
    history.go(by);
  }
</script>

<svelte:window
  onkeydown={travel}
  onstorage={() => access.followSignOut()}
  onpageshow={() => access.followSignOut()}
  onhashchange={() => {
    if (isSignInLink()) booted.reload();
  }}
/>

{#if booted.loading}
  <Loading />
{:else if access.me}
  <Shell />
{:else}
  <SignInForm bootError={booted.error} />
{/if}
<Toasts />
