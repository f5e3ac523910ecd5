<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { saveFile } from '../../api/save';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import Segmented from '../../ui/Segmented.svelte';

  let { q }: { q: string } = $props();

  const formats = [
    {
      value: 'jsonl',
      label: 'JSON Lines',
      holds: 'Whole reports, one a line. The file imports back unchanged.',
    },
    { value: 'csv', label: 'CSV', holds: 'A row for each report, without its timeline, for a spreadsheet.' },
  ] as const;

  let open = $state(false);
  let format = $state<'jsonl' | 'csv'>('jsonl');

  const save = new Action(async () => {
    const file = await body(api.GET('/api/v1/export', { params: { query: { q, format } }, parseAs: 'blob' }));
    await saveFile(`${sources.name}-reports.${format}`, file);
    open = false;
  });
</script>

<Button icon={Download} onclick={() => (open = true)}>Export</Button>

<Dialog title="Export reports" bind:open onsubmit={save.run}>
  <p>Every report that matches <code>{q}</code></p>
  <div class="row"><Segmented label="Format" options={formats} bind:value={format} /></div>
  <p class="small muted">{formats.find(({ value }) => value === format)?.holds}</p>
  {#if save.error}<ErrorState error={save.error} />{/if}
  {#snippet actions()}<Button type="submit" variant="primary" busy={save.busy}>Download</Button>{/snippet}
</Dialog>

<style>
  code {
    overflow-wrap: anywhere;
  }
</style>
