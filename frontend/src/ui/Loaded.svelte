<!-- @component Shows a load's data through its children, or else its progress or error. -->
<script lang="ts" generics="Data">
  import type { Snippet } from 'svelte';
  import type { Load } from '../api/load.svelte';
  import ErrorState from './ErrorState.svelte';
  import Loading from './Loading.svelte';

  let { from, children }: { from: Load<Data>; children: Snippet<[Data]> } = $props();
</script>

{#if from.error}
  <ErrorState error={from.error} retry={from.reload} />
{:else if from.data === undefined}
  <Loading />
{:else}
  {@render children(from.data)}
{/if}
