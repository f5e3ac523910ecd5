<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Badge from '../../ui/Badge.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import PageHeader from '../../ui/PageHeader.svelte';
  import TrialNotice from '../tune/TrialNotice.svelte';
  import Editor from './Editor.svelte';
  import Servers from './Servers.svelte';
  import Versions from './Versions.svelte';

  const refreshMs = 5000;
  const params = { path: { source: sources.name } };

  const fetchStatus = (signal?: AbortSignal) =>
    body(api.GET('/api/v1/sources/{source}/policy/status', { params, signal }));
  const status = load(fetchStatus);
  poll(status, refreshMs);

  // It never throws, or a change that was saved would read as one that failed.
  async function refresh() {
    await fetchStatus().then((latest) => (status.data = latest), status.reload);
  }
</script>

<PageHeader title="Policy" description="A change applies to later drops and later tokens, with no restart">
  {#if status.data}<Badge>Version {status.data.version}</Badge>{/if}
</PageHeader>

<div class="page">
  <Loaded from={status}>
    {#snippet children(current)}
      {#if current.trial}<TrialNotice trial={current.trial} onended={status.reload} />{/if}
      <Editor {current} onchange={refresh}>
        {#if sources.name !== 'sim' && !current.grace_told}<Servers {current} />{/if}
        <Versions version={current.version} onchange={refresh} />
      </Editor>
    {/snippet}
  </Loaded>
</div>
