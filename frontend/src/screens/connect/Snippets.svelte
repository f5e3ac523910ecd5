<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { Action } from '../../api/action.svelte';
  import { api, body } from '../../api/client';
  import { saveFile } from '../../api/save';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import CodeBlock from '../../ui/CodeBlock.svelte';
  import { draft } from '../../ui/draft.svelte';
  import FieldNames from '../../ui/FieldNames.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import type { Snippet } from './snippets';

  let { snippets }: { snippets: Snippet[] } = $props();

  const shown = $derived(snippets.find(({ value }) => value === route.param('with')) ?? snippets[0]);

  const shells = [
    { value: 'sh', label: 'Unix shell' },
    { value: 'powershell', label: 'PowerShell' },
  ];
  const shell = draft('connect.shell', navigator.userAgent.includes('Windows') ? 'powershell' : 'sh');

  const download = new Action(async (name: string) => {
    await saveFile(
      name,
      await body(api.GET('/api/v1/kit/{name}', { params: { path: { name } }, parseAs: 'blob' })),
    );
  }, toastError);
</script>

{#if shown}
  <div class="row">
    <Segmented
      label="Language"
      options={snippets}
      bind:value={() => shown.value, (value) => route.set({ with: value })}
    />
    {#if shown.powershell}<Segmented label="Shell" options={shells} bind:value={shell.value} />{/if}
    {#each shown.files ?? [] as name (name)}
      <Button icon={Download} label="Download {name}" onclick={() => download.run(name)}>{name}</Button>
    {/each}
  </div>
  <p class="muted">
    {#if shown.files}Download {shown.files.length > 1 ? 'both files' : 'the file'} into the same folder.{/if}
    <FieldNames text={shown.run} />
  </p>
  <CodeBlock
    code={shell.value === 'powershell' ? (shown.powershell ?? shown.code) : shown.code}
    label="snippet"
  />
{/if}
