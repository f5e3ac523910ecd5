<!-- @component Sets up a tap, or edits the one given. It is open for as long as it is mounted. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { Action } from '../../../api/action.svelte';
  import { route } from '../../../shell/route.svelte';
  import Button from '../../../ui/Button.svelte';
  import Dialog from '../../../ui/Dialog.svelte';
  import { draft } from '../../../ui/draft.svelte';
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
  const settings: TapSettings = initial ? settingsOf(initial) : { upstream: '' };
  const typed = draft(`connect.tap.${initial?.source ?? ''}`, {
    name: initial?.source ?? '',
    settings,
    protocol: initial?.protocol ?? '',
    hosts: initial?.hosts?.join(', ') ?? '',
  });
  const form = $derived(typed.value);
  let replaceGrace = $state(false);

  const source = $derived(form.name.trim());
  const chosen = $derived(options.find(({ value }) => value === form.protocol));
  const replaces = $derived(taps.all.some((other) => other.source === source && other.health));

  const saving = new Action(async () => {
    const { settings, protocol, hosts } = form;
    await taps.save(source, {
      ...settings,
      protocol,
      format: protocol === 'format' ? settings.format : undefined,
      hosts: hosts.split(/[\s,]+/).filter(Boolean),
      replace_grace: replaceGrace,
    });
    route.set({ source });
    discard();
  });

  function discard() {
    typed.clear();
    onclose();
  }
</script>

<Dialog
  title={tap ? `Edit the tap ${form.name}` : 'Set up a tap'}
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
      bind:value={form.name}
    />
  {/if}
  <TextField
    label="Game server"
    hint="A ws, wss, http, https, tcp or udp URL. The tap forwards only to this address."
    placeholder={chosen && 'example' in chosen ? chosen.example : 'ws://127.0.0.1:2567'}
    mono
    required
    bind:value={form.settings.upstream}
  />
  <Select label="Protocol" hint={chosen?.summary} {options} bind:value={form.protocol} />
  {#if form.protocol === 'format'}<FormatField bind:value={form.settings.format} />{/if}
  <GraceField {source} bind:value={form.settings.grace_ms} bind:replace={replaceGrace} />
  <TextField
    label="Player named by"
    hint="Optional: query:NAME, header:NAME, cookie:NAME, json:PATH, jwt:CLAIM or text:PATTERN."
    mono
    bind:value={form.settings.player_by}
  />
  <details>
    <summary>Addresses and TLS</summary>
    <div class="stack">
      <TextField
        label="Listen on"
        hint="By default a free port that only this machine can reach."
        placeholder="127.0.0.1:7430"
        mono
        bind:value={form.settings.listen}
      />
      <TextField
        label="Other Colyseus processes"
        hint="The publicAddress of each, with commas between. The tap follows a client to no other host."
        placeholder="10.0.0.2:2567, 10.0.0.3:2567"
        mono
        bind:value={form.hosts}
      />
      <TextField
        label="Certificate file"
        hint="PEM files on the console’s machine. With a certificate, the tap accepts TLS only."
        mono
        bind:value={form.settings.cert_file}
      />
      <TextField label="Key file" mono bind:value={form.settings.key_file} />
      <TextField
        label="Server’s CA file"
        hint="For a game server with a private certificate."
        mono
        bind:value={form.settings.upstream_ca_file}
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
    <Button onclick={discard}>Cancel</Button>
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
