<!-- @component The steps from nothing to a first message, for a way in that takes a key. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { access } from '../../api/access.svelte';
  import { api, body, type Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import CopyButton from '../../ui/CopyButton.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { readAddress } from './address';
  import Light from './Light.svelte';
  import NameForm from './NameForm.svelte';
  import Snippets from './Snippets.svelte';
  import Step from './Step.svelte';
  import Steps from './Steps.svelte';
  import type { Way } from './ways';

  interface Props {
    way: Extract<Way, { role: string }>;
    source: string | undefined;
    intake: Schemas['InboxIntake'] | undefined;
    /** The key made here, or "". Rejoin shows it only once, so it lasts no longer than the screen. */
    key: string;
    address: string;
  }

  let { way, source, intake, key = $bindable(), address = $bindable() }: Props = $props();

  const powers = {
    server: 'It can send events to this source and read its policy. Keep it on your servers.',
    reporter: 'It can file reports to this source and read nothing, so it may ship inside the game.',
  };

  const elsewhere = untrack(() => `${address}/` !== access.url('/'));
  const reached = $derived(readAddress(address));
  const target = $derived({
    url: reached.url ?? 'YOUR_ADDRESS',
    key: key || 'YOUR_KEY',
    source: source ?? 'YOUR_SOURCE',
  });

  async function makeSource(name: string) {
    await api.POST('/api/v1/sources', { body: { name } });
    await sources.refresh();
    route.set({ source: name });
  }

  async function makeKey(name: string) {
    key = (await body(api.POST('/api/v1/keys', { body: { name, role: way.role, source } }))).key;
  }
</script>

<Steps>
  {#if source}
    <Step title="Make a source" done>
      <p class="muted">
        Sending to <code>{source}</code>. <a href={route.with({ source: 'sim' })}>Make another</a>
      </p>
    </Step>
  {:else}
    <Step title="Make a source">
      <p class="muted">
        One environment of your game, such as <code>eu-prod</code>, with its own policy and figures.
      </p>
      <NameForm noun="source" suggested="my-game" denied={access.denied('test')} make={makeSource} />
    </Step>
  {/if}
  <Step title="Make a {way.role} key" done={key !== ''}>
    <p class="muted">{powers[way.role]}</p>
    {#if key}
      <div class="row">
        <code>{key}</code><CopyButton iconOnly text={key} label="Copy the key" />
        <span class="small muted">Shown only now, and filled in below.</span>
      </div>
    {:else if source}
      <NameForm
        noun="key"
        suggested="{source}-{way.role}"
        denied={access.denied('administer')}
        make={makeKey}
      />
    {/if}
  </Step>
  <Step title="Send a first {way.brings}" done={intake !== undefined}>
    {#if source}<Light {way} {intake} />{/if}
    <Snippets snippets={way.snippets(target)} />
    <details open={elsewhere}>
      <summary class="small muted">Sending from another machine?</summary>
      <TextField
        label="Rejoin's address, as your game reaches it"
        hint="By default Rejoin listens on this machine alone. Start it with --listen, or with --public-listen for a port that takes only what games send."
        mono
        error={reached.error}
        bind:value={address}
      />
    </details>
  </Step>
</Steps>

<style>
  summary {
    padding-block: var(--space-1);
    cursor: pointer;
  }
</style>
