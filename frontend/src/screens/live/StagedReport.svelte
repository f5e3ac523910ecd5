<!-- @component What came of staging a report's drop on a real player, with the case that it gave. -->
<script lang="ts">
  import Download from '@lucide/svelte/icons/download';
  import { Action } from '../../api/action.svelte';
  import type { Schemas } from '../../api/client';
  import { saveFile } from '../../api/save';
  import { reportHref } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Notice from '../../ui/Notice.svelte';
  import { toastError } from '../../ui/toast.svelte';

  let { report, found }: { report: string; found: Schemas['ChecklistReproduction'] | undefined } = $props();

  const download = new Action((yaml: string) => saveFile('case.yaml', yaml), toastError);
</script>

<p class="small muted">
  These runs stage the drop of <a href={reportHref(report)}>a report</a> on this player.
</p>
{#if found}
  <Notice tone="accent">{found.verdict}</Notice>
  <div class="row">
    <Button icon={Download} onclick={() => download.run(found.yaml)}>Download the case</Button>
  </div>
{/if}
