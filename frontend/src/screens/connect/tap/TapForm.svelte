<!-- @component Sets up a tap, or edits the one given. It is open for as long as it is mounted. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { Action } from '../../../api/action.svelte';
  import { route } from '../../../shell/route.svelte';
  import Button from '../../../ui/Button.svelte';
  import Dialog from '../../../ui/Dialog.svelte';
  import ErrorState from '../../../ui/ErrorState.svelte';
  import Notice from '../../../ui/Notice.svelte';
  import Select from '../../../ui/Select.svelte';
  import TextField from '../../../ui/TextField.svelte';
  import FormatField from './FormatField.svelte';
  import GraceField from './GraceField.svelte';
  import { settingsOf, type Tap, type TapSettings, taps } from './taps.svelte';

  let { tap, onclose }: { tap?: Tap; onclose: () => void } = $props();

  const options = [
    { value: '', label: 'Recognise it', summary: 'The tap says what it found.' },
    ...taps.protocols.map(({ name, title, ...rest }) => ({ value: name, label: title, ...rest })),
    { value: 'format', label: 'Your own format', summary: 'Rules that say what your JSON messages mean.' },
  ];

  const initial = untrack(() => tap);
  let name = $state(initial?.source ?? '');
  let settings = $state<TapSettings>(initial ? settingsOf(initial) : { upstream: '' });
  let protocol = $state(initial?.protocol ?? '');
  let hosts = $state(initial?.hosts?.join(', ') ?? '');
  let replaceGrace = $state(false);

  const source = $derived(name.trim());
  const chosen = $derived(options.find(({ value }) => value === protocol));
  const replaces = $derived(taps.all.some((other) => other.source === source && other.health));

  const saving = new Action(async () => {
    await taps.save(source, {
      ...settings,
      protocol,
      format: protocol === 'format' ? settings.format : undefined,
      hosts: hosts.split(/[\s,]+/).filter(Boolean),
      replace_grace: replaceGrace,
    });
    route.set({ source });
    onclose();
  });
</script>

<Dialog
  title={tap ? `Edit the tap ${name}` : 'Set up a tap'}
  bind:open={() => true, onclose}
  onsubmit={saving.run}
>
  {#if !tap}
    <TextField
      label="Name"
      hint="Its players and reports go under this source."
      placeholder="staging"
      required
      maxlength={64}
      bind:value={name}
    />
  {/if}
  <TextField
    label="Game server"
    hint="A ws, wss, http, https, tcp or udp URL. The tap forwards only to this address."
    placeholder={chosen && 'example' in chosen ? chosen.example : 'ws://127.0.0.1:2567'}
    mono
    required
    bind:value={settings.upstream}
  />
  <Select label="Protocol" hint={chosen?.summary} {options} bind:value={protocol} />
  {#if protocol === 'format'}<FormatField bind:value={settings.format} />{/if}
  <GraceField {source} bind:value={settings.grace_ms} bind:replace={replaceGrace} />
  <TextField
    label="Player named by"
    hint="Optional: query:NAME, header:NAME, cookie:NAME, json:PATH, jwt:CLAIM or text:PATTERN."
    mono
    bind:value={settings.player_by}
  />
  <details>
    <summary>Addresses and TLS</summary>
    <div class="stack">
      <TextField
        label="Listen on"
        hint="By default a free port that only this machine can reach."
        placeholder="127.0.0.1:7430"
        mono
        bind:value={settings.listen}
      />
      <TextField
        label="Other Colyseus processes"
        hint="The publicAddress of each, with commas between. The tap follows a client to no other host."
        placeholder="10.0.0.2:2567, 10.0.0.3:2567"
        mono
        bind:value={hosts}
      />
      <TextField
        label="Certificate file"
        hint="PEM files on the console’s machine. With a certificate, the tap accepts TLS only."
        mono
        bind:value={settings.cert_file}
      />
      <TextField label="Key file" mono bind:value={settings.key_file} />
      <TextField
        label="Server’s CA file"
        hint="For a game server with a private certificate."
        mono
        bind:value={settings.upstream_ca_file}
      />
    </div>
  </details>
  {#if replaces}
    <Notice tone="warn">
      Any change but the grace period restarts this tap, which disconnects its players.
    </Notice>
  {/if}
  {#if saving.error}<ErrorState error={saving.error} />{/if}
  {#snippet actions()}
    <Button onclick={onclose}>Cancel</Button>
    <Button type="submit" variant="primary" busy={saving.busy}>{tap ? 'Save' : 'Start tap'}</Button>
  {/snippet}
</Dialog>

<style>
  summary {
    cursor: pointer;
  }

  details > div {
    margin-top: var(--space-3);
  }
</style>
