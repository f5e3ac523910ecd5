<script lang="ts">
  import Zap from '@lucide/svelte/icons/zap';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import Button from '../../ui/Button.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import { formatName } from '../../ui/format';
  import Select from '../../ui/Select.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import type { Game } from './game.svelte';

  let { game }: { game: Game } = $props();

  const params = { path: { source: 'sim' } };
  const offered = load((signal) => body(api.GET('/api/v1/sources/{source}/faults', { params, signal })));

  let fault = $state('cut');
  let forMs = $state<number | undefined>(4000);

  const faults = $derived(offered.data?.items ?? []);
  const chosen = $derived(faults.find(({ name }) => name === fault));

  const dropping = new Action(async () => {
    const request = { player: game.player, fault, for_ms: chosen?.lasts ? forMs : undefined };
    await api.POST('/api/v1/sources/{source}/faults', { params, body: request });
    game.expectOnline(Date.now() + (request.for_ms ?? 0));
  }, toastError);

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void dropping.run();
  }
</script>

{#if chosen}
  <form onsubmit={submit}>
    <Select
      label="Fault"
      hideLabel
      options={faults.map(({ name }) => ({ value: name, label: formatName(name) }))}
      bind:value={fault}
    />
    <DurationField label="Lasts for" hideLabel required disabled={!chosen.lasts} bind:value={forMs} />
    <Button
      type="submit"
      icon={Zap}
      denied={game.phase.name === 'playing' ? undefined : 'You are not connected.'}
    >
      Drop me
    </Button>
    <p class="small muted">{chosen.description}</p>
  </form>
{/if}

<style>
  form {
    display: grid;
    grid-template-columns: 170px 80px auto 1fr;
    align-items: center;
    gap: var(--space-2);
  }

  @media (max-width: 760px) {
    form {
      grid-template-columns: 1fr 80px auto;
    }

    p {
      grid-column: 1 / -1;
    }
  }
</style>
