<script lang="ts">
  import { inFormWords } from '../../api/errors';
  import FileText from '@lucide/svelte/icons/file-text';
  import Button from '../../ui/Button.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import Notice from '../../ui/Notice.svelte';
  import type { Job } from './job.svelte';
  import Preview from './Preview.svelte';
  import Problems from './Problems.svelte';

  let { job }: { job: Job } = $props();

  const preview = $derived(job.files[0]?.preview);
  const error = $derived(job.files[0]?.error);
</script>

<div class="file">
  <FileText size={14} aria-hidden="true" />
  <strong class="truncate">{job.name}</strong>
  {#if job.import.busy}
    <progress aria-label="Importing {job.name}" value={job.progress}></progress>
    <Button small onclick={() => job.stop()}>Stop</Button>
  {:else if preview}
    <span class="muted">holds {preview.about}</span>
  {/if}
</div>

{#if error}<Notice tone="bad"><div class="lines">{error.message}</div></Notice>{/if}
{#if job.import.error}<ErrorState error={job.import.error} />{/if}

{#if job.result}
  {const { rejected, problems = [], notes = [] } = $derived(job.result)}
  <Notice tone={rejected > 0 ? 'warn' : 'good'}>
    {job.summary}
    {#if rejected > problems.length}The first {problems.length} are below.{/if}
  </Notice>
  <Problems {problems} name={job.name} />
  {#each notes as note (note)}<p class="small muted">{inFormWords(note)}</p>{/each}
{:else if preview}
  <Preview {preview} name={job.name} />
{/if}

<style>
  .file {
    display: flex;
    align-items: center;
    gap: var(--space-2);
  }

  progress {
    flex: 1;
    accent-color: var(--accent-solid);
  }

  .lines {
    white-space: pre-wrap;
  }
</style>
