<!-- @component Says why a list is empty, and how to fill it. -->
<script lang="ts">
  import Inbox from '@lucide/svelte/icons/inbox';
  import SearchX from '@lucide/svelte/icons/search-x';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import EmptyState from '../../ui/EmptyState.svelte';

  let { view, search, status }: { view: 'issues' | 'reports'; search: string; status: string } = $props();

  const wanted = $derived(status === 'any' ? view : `${status} ${view}`);
</script>

<Card>
  <EmptyState
    icon={search ? SearchX : Inbox}
    title={search ? `No ${wanted} match this search` : `No ${wanted} in ${sources.name}`}
  >
    {#if search}
      Every term must match. Take one out, or list alternatives as in <code>platform:ios,android</code>.
    {:else}
      Every drop becomes a report, and reports with the same finding fold into an issue. Drop a player in
      Live, connect your game, or drag a log, or a JSON or CSV file, onto this page.
    {/if}
    {#snippet actions()}
      {#if search}
        <Button href={route.with({ q: undefined })}>Clear the search</Button>
      {:else}
        <Button href={route.href('/live')}>Go to Live</Button>
        <Button href={route.href('/connect')}>Connect a game</Button>
      {/if}
      {#if view === 'issues'}<Button href={route.with({ view: 'reports' })}>Look among reports</Button>{/if}
    {/snippet}
  </EmptyState>
</Card>
