<!-- @component Shows a load's data through its children, or else its progress. An error stands above what is left. -->
<script lang="ts" generics="Data">
  import type { Snippet } from 'svelte';
  import type { Load } from '../api/load.svelte';
  import ErrorState from './ErrorState.svelte';
  import Loading from './Loading.svelte';

  let { from, children }: { from: Load<Data>; children: Snippet<[Data]> } = $props();
</script>

{#if from.error}<ErrorState error={from.error} retry={from.reload} />{/if}
{#if from.data !== undefined}
  {@render children(from.data)}
{:else if !from.error}
  <Loading />
{/if}
