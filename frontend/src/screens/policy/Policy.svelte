<script lang="ts">
  import { api, body } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { poll } from '../../api/poll.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Badge from '../../ui/Badge.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import Loading from '../../ui/Loading.svelte';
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

  async function refresh() {
    status.data = await fetchStatus();
  }
</script>

<PageHeader title="Policy" description="A change applies to later drops and later tokens, with no restart">
  {#if status.data}<Badge>Version {status.data.version}</Badge>{/if}
</PageHeader>

<div class="page">
  <!-- A refresh that fails must not take unsaved edits off the screen. -->
  {#if status.error}<ErrorState error={status.error} retry={status.reload} />{/if}
  {#if status.data}
    {#if status.data.trial}<TrialNotice trial={status.data.trial} onended={status.reload} />{/if}
    <Editor current={status.data} onchange={refresh}>
      {#if sources.name !== 'sim' && !status.data.grace_told}<Servers current={status.data} />{/if}
      <Versions version={status.data.version} onchange={refresh} />
    </Editor>
  {:else if !status.error}
    <Loading />
  {/if}
</div>
