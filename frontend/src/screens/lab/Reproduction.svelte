<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { reportHref, route } from '../../shell/route.svelte';
  import Pending from './Pending.svelte';
  import RunOnMyGame from './RunOnMyGame.svelte';
  import ServerResults from './ServerResults.svelte';
  import Workbench from './Workbench.svelte';

  const title = 'Reproduction';

  const id = $derived(route.segments[1] ?? '');
  const parent = $derived({ label: 'Report', href: reportHref(id) });

  const search = load(async (signal) => {
    const request = { params: { path: { id } }, signal };
    const [original, found] = await Promise.all([
      body(api.GET('/api/v1/reports/{id}', request)),
      body(api.POST('/api/v1/reports/{id}/reproduction', request)),
    ]);
    return { original, found };
  });
</script>

{#if search.data?.original.id === id}
  {const { original, found } = $derived(search.data)}
  {#key id}<Workbench
      {title}
      {parent}
      draftName="report {id}"
      original={{ yaml: found.yaml }}
      opening="reports"
      reproduces={{ original, replay: found.replay }}
    >
      <ServerResults {found} />
      <RunOnMyGame report={id} />
    </Workbench>{/key}
{:else}
  <Pending {title} {parent} doing="Trying the correct server, then each planted bug" error={search.error} />
{/if}
