<script lang="ts">
  import { access } from '../api/access.svelte';
  import { Action } from '../api/action.svelte';
  import Button from '../ui/Button.svelte';
  import Card from '../ui/Card.svelte';
  import CodeBlock from '../ui/CodeBlock.svelte';
  import ErrorState from '../ui/ErrorState.svelte';
  import Notice from '../ui/Notice.svelte';
  import TextField from '../ui/TextField.svelte';
  import Brand from './Brand.svelte';
  import { signIn } from './signin';

  let { bootError }: { bootError?: Error } = $props();

  let key = $state('');
  const signingIn = new Action(() => signIn(key));
  const error = $derived(signingIn.error ?? bootError);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void signingIn.run();
  }
</script>

<svelte:head><title>Sign in · Rejoin</title></svelte:head>

<main class="stack">
  <Brand />
  <Card>
    <h1>Sign in</h1>
    <p class="muted">Open the link that <code>rejoin serve</code> printed when it started, or paste a key.</p>
    {#if error}
      <ErrorState {error} />
    {:else if access.whyOut}
      <Notice tone="bad">{access.whyOut}</Notice>
    {/if}
    <form class="stack" onsubmit={submit}>
      <TextField label="Key or sign-in link" type="password" required mono bind:value={key} />
      <Button type="submit" variant="primary" busy={signingIn.busy}>Sign in</Button>
    </form>
  </Card>
  <p class="small muted">No key? An admin can make one in Settings, or on the machine that runs Rejoin:</p>
  <CodeBlock label="command" code="rejoin key add NAME --role tester" />
</main>

<style>
  main {
    max-width: 420px;
    margin: 16vh auto 0;
    padding: var(--space-4);
  }
</style>
