<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import { recipesFor } from './recipes';
  import TrialRow from './TrialRow.svelte';
  import type { Trials } from './trials.svelte';

  let { trials }: { trials: Trials } = $props();

  const params = { path: { source: sources.name } };
  const policy = load((signal) => body(api.GET('/api/v1/sources/{source}/policy', { params, signal })));
</script>

<Loaded from={policy}>
  {#snippet children(policy)}
    <ul class="stack">
      {#each recipesFor(policy, trials.subject.player?.attributes) as { name, description, fault, bugs } (name)}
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
