<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import FaultButton from './FaultButton.svelte';
  import type { FaultRuns } from './faultRuns.svelte';

  let { runs }: { runs: FaultRuns } = $props();

  const player = $derived(runs.subject.player?.id);
  const recipes = load((signal) =>
    body(api.GET('/api/v1/sources/sim/recipes', { params: { query: { player } }, signal })),
  );
</script>

<Loaded from={recipes}>
  {#snippet children({ items })}
    <ul class="stack">
      {#each items as { name, description, bugs = [], ...fault } (name)}
        <FaultButton stacked {name} {description} {runs} onclick={() => runs.start(name, fault, bugs)} />
      {/each}
    </ul>
    <p class="small muted">A recipe first removes any other bug that is planted in the match.</p>
  {/snippet}
</Loaded>

<style>
  ul {
    padding: 0;
  }
</style>
