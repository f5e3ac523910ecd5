<script lang="ts">
  import FileText from '@lucide/svelte/icons/file-text';
  import Button from '../../ui/Button.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatCount } from '../../ui/format';
  import Notice from '../../ui/Notice.svelte';
  import type { Job } from './job.svelte';

  let { job }: { job: Job } = $props();
</script>

<div class="file">
  <FileText size={14} aria-hidden="true" />
  <strong class="truncate">{job.file.name}</strong>
  {#if job.import.busy}
    <progress aria-label="Importing {job.file.name}" value={job.progress}></progress>
    <Button small onclick={() => job.stop()}>Stop</Button>
  {/if}
</div>

{#if job.import.error}<ErrorState error={job.import.error} />{/if}

{#if job.result}
  {const { rejected, problems = [] } = $derived(job.result)}
  <Notice tone={rejected > 0 ? 'warn' : 'good'}>
    {job.summary}
    {#if rejected > problems.length}The first {problems.length} are below.{/if}
  </Notice>
  {#if problems.length > 0}
    <!-- svelte-ignore a11y_no_noninteractive_tabindex (a box that scrolls must take focus) -->
    <ul class="small" tabindex="0" aria-label="Bad rows of {job.file.name}">
      {#each problems as { index, line, error } (index)}
        <li><span class="muted numeric">Line {formatCount(line)}</span> {error}</li>
      {/each}
    </ul>
  {/if}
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

  ul {
    max-height: 160px;
    padding: var(--space-2) var(--space-3);
    overflow-y: auto;
    border-radius: var(--radius);
    background: var(--sunken);
    list-style: none;
    overflow-wrap: anywhere;
  }

  span {
    display: inline-block;
    min-width: 56px;
  }
</style>
