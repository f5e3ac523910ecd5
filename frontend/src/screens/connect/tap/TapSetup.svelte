<!-- @component The taps, with the address to give a build, and the way to add one. -->
<script lang="ts">
  import Plus from '@lucide/svelte/icons/plus';
  import { access } from '../../../api/access.svelte';
  import { Action } from '../../../api/action.svelte';
  import { api } from '../../../api/client';
  import { sources } from '../../../shell/sources.svelte';
  import Button from '../../../ui/Button.svelte';
  import Dialog from '../../../ui/Dialog.svelte';
  import ErrorState from '../../../ui/ErrorState.svelte';
  import Loaded from '../../../ui/Loaded.svelte';
  import TapForm from './TapForm.svelte';
  import TapSummary from './TapSummary.svelte';
  import { type Tap, taps } from './taps.svelte';

  const listing = taps.watch();

  /** The tap in the form, which is undefined for a new one. */
  let form = $state<{ tap?: Tap }>();
  /** The source whose tap's removal is being confirmed. */
  let doomed = $state('');

  const removing = new Action(async () => {
    await api.DELETE('/api/v1/sources/{source}/tap', { params: { path: { source: doomed } } });
    doomed = '';
    await Promise.all([taps.refresh(), sources.refresh()]);
  });
</script>

<Loaded from={listing}>
  <div class="stack">
    {#each taps.all as tap (tap.source)}
      <TapSummary {tap} onedit={() => (form = { tap })} onremove={() => (doomed = tap.source)} />
    {/each}
    <div class="row">
      <Button
        variant={taps.all.length === 0 ? 'primary' : 'default'}
        icon={Plus}
        denied={access.denied('administer')}
        onclick={() => (form = {})}
      >
        Set up a tap
      </Button>
    </div>
  </div>
</Loaded>

{#if form}<TapForm tap={form.tap} onclose={() => (form = undefined)} />{/if}

<Dialog
  title="Remove the tap {doomed}?"
  bind:open={() => doomed !== '', () => (doomed = '')}
  onsubmit={removing.run}
>
  <p>Its players are disconnected. The source keeps its reports.</p>
  {#if removing.error}<ErrorState error={removing.error} />{/if}
  {#snippet actions()}
    <Button onclick={() => (doomed = '')}>Cancel</Button>
    <Button type="submit" variant="danger" busy={removing.busy}>Remove tap</Button>
  {/snippet}
</Dialog>
