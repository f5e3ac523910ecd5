<script lang="ts">
  import Zap from '@lucide/svelte/icons/zap';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import Button from '../../ui/Button.svelte';
  import { draft } from '../../ui/draft.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import { formatName } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import type { Game } from './game.svelte';

  let { game }: { game: Game } = $props();

  const params = { path: { source: 'sim' } };
  const offered = load((signal) => body(api.GET('/api/v1/sources/{source}/faults', { params, signal })));

  const form = draft<{ fault: string; forMs?: number }>('play.fault', { fault: 'cut', forMs: 4000 });

  const faults = $derived(offered.data?.items ?? []);
  const chosen = $derived(faults.find(({ name }) => name === form.value.fault));

  const dropping = new Action(async () => {
    const { fault, forMs } = form.value;
    const request = { player: game.player, fault, for_ms: chosen?.lasts ? forMs : undefined };
    await api.POST('/api/v1/sources/{source}/faults', { params, body: request });
    game.expectOnline(request.for_ms ?? 0);
  });
  const error = $derived(dropping.error ?? offered.error);

  // The API would read 0 as the fault's default.
  const refuseZero = (ms: number) => (ms === 0 ? 'Give at least 1ms.' : undefined);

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
      bind:value={form.value.fault}
    />
    <DurationField
      label="Lasts for"
      hideLabel
      required
      disabled={!chosen.lasts}
      check={refuseZero}
      bind:value={form.value.forMs}
    />
    <Button
      type="submit"
      icon={Zap}
      busy={dropping.busy}
      denied={game.phase.name === 'playing' ? undefined : 'You are not connected.'}
    >
      Drop me
    </Button>
    <p class="small muted">{chosen.description}</p>
  </form>
{/if}
{#if error}<Notice tone="bad">{error.message}</Notice>{/if}

<style>
  form {
    display: grid;
    grid-template-columns: 170px 120px auto 1fr;
    align-items: start;
    gap: var(--space-2);
  }

  p {
    align-content: center;
    min-height: var(--control-height);
  }

  @media (max-width: 760px) {
    form {
      grid-template-columns: 1fr 104px auto;
    }

    p {
      grid-column: 1 / -1;
    }
  }
</style>
