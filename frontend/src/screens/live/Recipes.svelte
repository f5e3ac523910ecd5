<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import FaultButton from './FaultButton.svelte';
  import type { Injections } from './injections.svelte';

  let { injections }: { injections: Injections } = $props();

  const player = $derived(injections.target.player);
  const recipes = load((signal) =>
    body(api.GET('/api/v1/sources/sim/recipes', { params: { query: { player } }, signal })),
  );
</script>

<Loaded from={recipes}>
  {#snippet children({ items })}
    <ul class="stack">
      {#each items as { name, description } (name)}
        <FaultButton
          stacked
          {name}
          {description}
          {injections}
          request={() => ({ recipe: name })}
          owns={({ recipe }) => recipe === name}
        />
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
