<!-- @component Sets up a tap, or edits the one given. It is open for as long as it is mounted. -->
<script lang="ts">
  import { untrack } from 'svelte';
  import { Action } from '../../../api/action.svelte';
  import { api, type Schemas } from '../../../api/client';
  import { route } from '../../../shell/route.svelte';
  import { sources } from '../../../shell/sources.svelte';
  import Button from '../../../ui/Button.svelte';
  import Dialog from '../../../ui/Dialog.svelte';
  import DurationField from '../../../ui/DurationField.svelte';
  import ErrorState from '../../../ui/ErrorState.svelte';
  import Notice from '../../../ui/Notice.svelte';
  import Select from '../../../ui/Select.svelte';
  import TextField from '../../../ui/TextField.svelte';
  import { type Protocol, protocols, type Tap, taps } from './taps.svelte';

  let { tap, onclose }: { tap?: Tap; onclose: () => void } = $props();

  const options = (Object.keys(protocols) as Protocol[]).map((value) => ({
    value,
    label: protocols[value].label,
  }));

  const initial = untrack(() => tap);
  let name = $state(initial?.source ?? '');
  let settings = $state<Schemas['InboxTapSettings']>({
    protocol: initial?.protocol ?? 'colyseus',
    upstream: initial?.upstream ?? '',
    grace_ms: initial?.grace_ms ?? 30_000,
    listen: initial?.listen,
    player_by: initial?.player_by,
    cert_file: initial?.cert_file,
    key_file: initial?.key_file,
    upstream_ca_file: initial?.upstream_ca_file,
  });
  const protocol = $derived(protocols[settings.protocol]);
  const replaces = $derived(taps.all.some(({ source }) => source === name.trim()));

  const saving = new Action(async () => {
    const source = name.trim();
    await api.PUT('/api/v1/sources/{source}/tap', {
      params: { path: { source } },
      body: { ...settings, player_by: settings.protocol === 'generic' ? settings.player_by : undefined },
    });
    await Promise.all([taps.refresh(), sources.refresh()]);
    onclose();
    route.set({ source });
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
  <Select label="Protocol" hint={protocol.hint} {options} bind:value={settings.protocol} />
  <TextField
    label="Game server"
    hint="The tap forwards only to this address."
    placeholder={protocol.upstream}
    mono
    required
    bind:value={settings.upstream}
  />
  <DurationField
    label="Grace period"
    hint="How long the server holds a dropped player’s slot. The wire does not show it."
    required
    bind:value={settings.grace_ms}
  />
  {#if settings.protocol === 'generic'}
    <TextField
      label="Player named by"
      hint="query:NAME, header:NAME, cookie:NAME or json:PATH. Failing that, by address."
      placeholder="query:player"
      mono
      bind:value={settings.player_by}
    />
  {/if}
  <details>
    <summary>Address and TLS</summary>
    <div class="stack">
      <TextField
        label="Listen on"
        hint="By default a free port that only this machine can reach."
        placeholder="127.0.0.1:7430"
        mono
        bind:value={settings.listen}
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
  {#if replaces}<Notice tone="warn">Saving restarts this tap, which disconnects its players.</Notice>{/if}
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
