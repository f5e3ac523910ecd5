<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import TrialRow from './TrialRow.svelte';
  import type { Trials } from './trials.svelte';

  let { trials }: { trials: Trials } = $props();

  const player = $derived(trials.subject.player?.id);
  const recipes = load((signal) =>
    body(api.GET('/api/v1/sources/sim/recipes', { params: { query: { player } }, signal })),
  );
</script>

<Loaded from={recipes}>
  {#snippet children({ items })}
    <ul class="stack">
      {#each items as { name, description, bugs = [], ...fault } (name)}
        <TrialRow stacked {name} {description} {trials} onclick={() => trials.start(name, fault, bugs)} />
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
