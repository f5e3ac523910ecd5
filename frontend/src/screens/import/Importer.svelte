<!-- @component Chooses files and a source, shows how they will be read, imports them, and lists past imports. -->
<script lang="ts">
  import Upload from '@lucide/svelte/icons/upload';
  import { onDestroy } from 'svelte';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { load } from '../../api/load.svelte';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import { draft } from '../../ui/draft.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import Loading from '../../ui/Loading.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { toast, toastError } from '../../ui/toast.svelte';
  import ChoiceFields from './ChoiceFields.svelte';
  import { Job } from './job.svelte';
  import JobStatus from './JobStatus.svelte';
  import PastImports from './PastImports.svelte';
  import { inGroups, isFormatFile, previewOf, type Choices } from './reading';

  interface Props {
    files: File[];
    /** Called as the link to the imported reports is followed. */
    onleave?: () => void;
  }

  let { files = $bindable(), onleave }: Props = $props();

  // Field data among the bots' would spoil the figures of both.
  const source = draft('import.source', sources.name === 'sim' ? 'imported' : sources.name);
  let filled = $state('');
  const choices = draft<Choices>('import.choices', {
    format: '',
    date: '',
    zone: '',
    date_order: '',
    decimal: '',
  });
  let past = $state<{ reload: () => void }>();

  // A format file may be dropped with the logs or after them, and serves until another comes.
  let lastFormat: File | undefined;
  let lastContents: File[] = [];
  const previews = load(
    async (signal) => {
      lastFormat = files.find(isFormatFile) ?? lastFormat;
      if (files.length !== 1 || !files.some(isFormatFile))
        lastContents = files.filter((file) => !isFormatFile(file));
      const reading = { choices: { ...choices.value }, formatFile: lastFormat };
      const all = await Promise.all(lastContents.map((file) => previewOf(file, reading, signal)));
      return inGroups(all).map((group) => new Job(group, reading));
    },
    { keep: true },
  );

  const jobs = $derived(previews.data ?? []);
  const readable = $derived(jobs.filter((job) => job.files.every(({ preview }) => preview)));
  const stored = $derived(jobs.some(({ result }) => result && result.read > 0));
  const takenForVersions = $derived(jobs.filter(({ result }) => result?.version_of));
  const denied = $derived(
    access.denied('test') ??
      (readable.length === 0
        ? 'No file can be read.'
        : source.value.trim()
          ? undefined
          : 'Name a source first.'),
  );

  let closed = false;
  onDestroy(() => {
    closed = true;
    if (!filled) return;
    // These were for the files that went in, and could misread the next ones.
    source.clear();
    choices.clear();
  });

  const importAll = new Action(async (chosen: Job[], asNew: boolean) => {
    filled = source.value.trim();
    for (const job of chosen) {
      await job.import.run(filled, asNew);
      // An import goes on when its dialog is closed, and must not end unseen.
      if (closed && job.result) toast(`${job.name}: ${job.summary}`);
      else if (closed && job.import.error) toastError(job.import.error);
    }
    past?.reload();
    await sources.refresh();
  }, toastError);
</script>

<label class={['zone', { slim: jobs.length > 0 }]}>
  <Upload size={18} aria-hidden="true" />
  <strong>Drop files here, or choose them</strong>
  {#if jobs.length === 0}
    <span class="small muted">
      A server's logs, or events or reports as JSON or CSV, plain or gzipped. You see how they are read before
      anything is stored.
    </span>
  {/if}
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

{#if previews.error}<ErrorState error={previews.error} retry={previews.reload} />{/if}
{#if previews.loading && files.length > 0 && jobs.length === 0}<Loading />{/if}
{#each jobs as job (job)}<JobStatus {job} />{/each}

{#if jobs.length > 0}
  <div class="choices">
    <TextField label="Into the source" hint="A new name makes a new source." mono bind:value={source.value} />
    <ChoiceFields bind:choices={choices.value} {jobs} />
  </div>
  <div class="row">
    <Button
      variant={stored ? 'default' : 'primary'}
      {denied}
      busy={importAll.busy || previews.loading}
      onclick={() => importAll.run(readable, false)}
    >
      {stored ? 'Import again' : 'Start import'}
    </Button>
    {#if takenForVersions.length > 0 && !importAll.busy}
      <Button onclick={() => importAll.run(takenForVersions, true)}>Import as new</Button>
    {/if}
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

<PastImports bind:this={past} onundone={previews.reload} />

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

  .slim {
    display: flex;
    justify-content: center;
    gap: var(--space-2);
    padding: var(--space-2);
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
