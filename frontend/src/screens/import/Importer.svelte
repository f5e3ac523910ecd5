<!-- @component Chooses files and a source, imports them, and names the rows that were left out. -->
<script lang="ts">
  import Upload from '@lucide/svelte/icons/upload';
  import { onDestroy } from 'svelte';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Select from '../../ui/Select.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { toast, toastError } from '../../ui/toast.svelte';
  import { Job, type Locale } from './job.svelte';
  import JobStatus from './JobStatus.svelte';

  interface Props {
    files: File[];
    /** Called as the link to the imported reports is followed. */
    onleave?: () => void;
  }

  let { files = $bindable(), onleave }: Props = $props();

  const dateOrders = [
    { value: '', label: 'a bad row, to be safe' },
    { value: 'dmy', label: '1 February' },
    { value: 'mdy', label: '2 January' },
  ] as const;
  const decimals = [
    { value: '', label: 'a bad row, to be safe' },
    { value: 'point', label: 'over a thousand' },
    { value: 'comma', label: 'a little over one' },
  ] as const;

  // Field data among the bots' would spoil the figures of both.
  let source = $state(sources.name === 'sim' ? 'imported' : sources.name);
  let filled = $state('');
  const locale = $state<Locale>({ date_order: '', decimal: '' });

  const jobs = $derived(files.map((file) => new Job(file)));
  const hasBadRows = $derived(jobs.some((job) => job.result?.rejected));
  const stored = $derived(jobs.some(({ result }) => result && result.added + result.duplicates > 0));
  const denied = $derived(access.denied('test') ?? (source.trim() ? undefined : 'Name a source first.'));

  let closed = false;
  onDestroy(() => (closed = true));

  const importAll = new Action(async () => {
    filled = source.trim();
    for (const job of jobs) {
      await job.import.run(filled, locale);
      // An import goes on when its dialog is closed, and must not end unseen.
      if (closed && job.result) toast(`${job.file.name}: ${job.summary}`);
      else if (closed && job.import.error) toastError(job.import.error);
    }
    await sources.refresh();
  }, toastError);
</script>

<label class="zone">
  <Upload size={18} aria-hidden="true" />
  <strong>Drop files here, or choose them</strong>
  <span class="small muted">
    JSON, JSON Lines (Rejoin's or Sentry's) or CSV. Importing a file twice adds nothing.
  </span>
  <input
    class="visually-hidden"
    type="file"
    multiple
    onchange={({ currentTarget: input }) => {
      files = [...(input.files ?? [])];
      input.value = ''; // so that a mended file can be chosen again
    }}
  />
</label>

{#each jobs as job (job)}<JobStatus {job} />{/each}

{#if jobs.length > 0}
  <div class="choices">
    <TextField label="Into the source" hint="A new name makes a new source." mono bind:value={source} />
    {#if hasBadRows || locale.date_order || locale.decimal}
      <Select label="Read 01/02/2027 as" options={dateOrders} bind:value={locale.date_order} />
      <Select label="Read 1,234 as" options={decimals} bind:value={locale.decimal} />
    {/if}
  </div>
  <div class="row">
    <Button
      variant={stored ? 'default' : 'primary'}
      {denied}
      busy={importAll.busy}
      onclick={() => importAll.run()}
    >
      {stored ? 'Import again' : 'Start import'}
    </Button>
    {#if stored && !importAll.busy}
      <Button
        variant="primary"
        onclick={() => {
          route.go(route.href('/inbox', { source: filled, view: 'reports' }));
          onleave?.();
        }}
      >
        See the reports
      </Button>
    {/if}
  </div>
{/if}

<style>
  .zone {
    position: relative;
    display: grid;
    justify-items: center;
    gap: var(--space-1);
    padding: var(--space-5) var(--space-4);
    border: 1px dashed var(--border-strong);
    border-radius: var(--radius-lg);
    text-align: center;
    cursor: pointer;
  }

  .zone:hover,
  .zone:focus-within {
    border-color: var(--mark-accent);
    background: var(--accent-soft);
  }

  .choices {
    display: grid;
    grid-template-columns: repeat(auto-fit, minmax(170px, 1fr));
    align-items: start;
    gap: var(--space-3);
  }
</style>
