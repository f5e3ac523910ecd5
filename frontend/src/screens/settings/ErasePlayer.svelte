<script lang="ts">
  import { Action } from '../../api/action.svelte';
  import { api, body, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatCount } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { pendingErasure, toastErasure } from './erasure';
  import Footprints from './Footprints.svelte';

  let open = $state(false);
  // These are no draft, which would leave the name in the browser's storage.
  let player = $state('');
  let source = $state('');

  const request = $derived({ player, source });
  /** The last search. It is shown, and can be acted on, only while the form still asks the same. */
  let search = $state.raw<{ request: typeof request; found?: Schemas['InboxFootprint'][] }>();
  const current = $derived(search?.request === request ? search : undefined);

  const options = $derived([
    { value: '', label: 'Every source' },
    ...sources.all.map(({ name }) => ({ value: name, label: name })),
  ]);

  const erasures = load((signal) => body(api.GET('/api/v1/erasures', { signal })));
  poll(erasures, 2000, () => erasures.data?.pending === true);

  const finding = new Action(async () => {
    const asked = request;
    [search, erasing.error] = [{ request: asked }, undefined];
    search = {
      request: asked,
      found: (await body(api.POST('/api/v1/erasures/preview', { body: asked }))).items,
    };
  });

  const erasing = new Action(async () => {
    const asked = request;
    const erasure = await body(api.POST('/api/v1/erasures', { body: asked }));
    toastErasure(`Erased ${asked.player.trim()}, with ${formatCount(erasure.reports, 'report')}.`, erasure);
    erasures.reload();
    [open, player] = [false, ''];
  });

  const error = $derived(current && (finding.error ?? erasing.error));
</script>

<Card title="A player’s data">
  <div class="row">
    <Button variant="danger" onclick={() => ([open, search] = [true, undefined])}>Erase a player</Button>
    <p class="small muted">Removes them under every name that they have. You see what will go first.</p>
  </div>
  {#if erasures.data?.pending}<Notice>{pendingErasure}</Notice>{/if}
</Card>

<!-- Enter only ever searches, so that a second press of it erases nobody. -->
<Dialog title="Erase a player" bind:open onsubmit={finding.run}>
  <TextField
    label="Player"
    hint="Your game’s ID for them, the tap’s name for them, or their device’s name."
    required
    mono
    autocapitalize="off"
    bind:value={player}
  />
  <Select label="From" {options} bind:value={source} />
  {#if current?.found}<Footprints footprints={current.found} />{/if}
  {#if error}<ErrorState {error} />{/if}
  {#snippet actions()}
    <Button onclick={() => (open = false)}>Cancel</Button>
    {#if current?.found}
      <Button variant="danger" busy={erasing.busy} onclick={erasing.run}>Erase for good</Button>
    {:else}
      <Button type="submit" variant="primary" busy={finding.busy}>Show what will go</Button>
    {/if}
  {/snippet}
</Dialog>
