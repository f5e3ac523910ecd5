<script lang="ts">
  import { route } from '../../shell/route.svelte';
  import CasePage from './CasePage.svelte';
  import Cases from './Cases.svelte';

  const id = $derived(route.segments[1]);
</script>

{#if id}
  {#key id}<CasePage {id} />{/key}
{:else}
  <Cases />
{/if}
