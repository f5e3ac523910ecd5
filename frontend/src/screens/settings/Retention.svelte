<script lang="ts">
  import { Action } from '../../api/action.svelte';
  import { api, body, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import { draft } from '../../ui/draft.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import { formatCount } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import TextArea from '../../ui/TextArea.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { toast } from '../../ui/toast.svelte';

  const limits = [
    { field: 'clean_body_days', label: 'Days to keep clean timelines' },
    { field: 'body_days', label: 'Days to keep other timelines' },
    { field: 'summary_days', label: 'Days to keep summaries' },
    { field: 'max_captures', label: 'Most captures' },
    { field: 'capture_quota_mb', label: 'MiB for timelines' },
    { field: 'filed_quota_mb', label: 'MiB for filed reports' },
  ] as const;

  const params = { path: { source: sources.name } };
  const source = load((signal) => body(api.GET('/api/v1/sources/{source}', { params, signal })));

  const edits = draft<Partial<Record<keyof Schemas['SourcePatch'], string>>>('retention', {});
  const edited = $derived(Object.keys(edits.value).length > 0);

  const saving = new Action(async () => {
    const paths = edits.value.ignore_paths?.split('\n').map((path) => path.trim());
    const patch: Schemas['SourcePatch'] = { ignore_paths: paths?.filter(Boolean) };
    for (const { field, label } of limits) {
      const text = edits.value[field]?.trim();
      if (text === undefined) continue;
      if (!/^(\d{1,12}|\d{1,3}([, ]\d{3}){1,3})$/.test(text))
        throw new Error(`“${label}” must be a whole number`);
      patch[field] = Number(text.replace(/\D/g, ''));
    }
    source.data = await body(api.PATCH('/api/v1/sources/{source}', { params, body: patch }));
    edits.clear();
    toast(`The settings of ${params.path.source} are saved.`);
  });

  function discard() {
    edits.clear();
    saving.error = undefined;
  }

  const mebibytes = (bytes: number) => `${(bytes / 2 ** 20).toFixed(1)} MiB`;

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void saving.run();
  }
</script>

<Card
  title="What {sources.name} keeps"
  description="The timelines of old clean captures go first. A filed report is never dropped."
>
  <Loaded from={source}>
    {#snippet children(stored)}
      <form class="stack" onsubmit={submit}>
        <div class="limits">
          {#each limits as { field, label } (field)}
            <TextField
              {label}
              required
              inputmode="numeric"
              bind:value={
                () => edits.value[field] ?? String(stored[field]), (text) => (edits.value[field] = text)
              }
            />
          {/each}
        </div>
        <TextArea
          label="State paths to ignore"
          hint="JSON Pointers, one a line, left out when the states of later reports are compared."
          placeholder="/position/x"
          rows={2}
          mono
          bind:value={
            () => edits.value.ignore_paths ?? stored.ignore_paths.join('\n'),
            (text) => (edits.value.ignore_paths = text)
          }
        />
        {#if saving.error}<ErrorState error={saving.error} />{/if}
        <div class="row">
          <Button type="submit" busy={saving.busy} disabled={!edited}>Save</Button>
          {#if edited}<Button variant="quiet" onclick={discard}>Discard</Button>{/if}
          <p class="small muted">
            It holds {formatCount(stored.usage.captures, 'capture')} in {mebibytes(
              stored.usage.capture_bytes,
            )}, and
            {formatCount(stored.usage.filed, 'filed report')} in {mebibytes(stored.usage.filed_bytes)}.
          </p>
        </div>
      </form>
    {/snippet}
  </Loaded>
</Card>

<style>
  .limits {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(max(180px, 30%), 1fr));
    gap: var(--space-3) var(--space-4);
  }
</style>
