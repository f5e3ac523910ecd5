<script lang="ts">
  import { Action } from '../../api/action.svelte';
  import { api, ApiError } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import { draft } from '../../ui/draft.svelte';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import Switch from '../../ui/Switch.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { toast } from '../../ui/toast.svelte';

  /** The webhook, with the tag of the version that was read. */
  async function fetchWebhook(signal?: AbortSignal) {
    const { data, response } = await api.GET('/api/v1/webhook', { signal });
    return { ...data, tag: response.headers.get('ETag') ?? '' };
  }
  type Tagged = Awaited<ReturnType<typeof fetchWebhook>>;

  const stored = load(fetchWebhook);
  const unsaved = draft<Tagged | undefined>('webhook', undefined);

  const shown = $derived(unsaved.value ?? stored.data);
  const url = $derived(shown?.url ?? '');
  const format = $derived(shown?.format ?? 'slack');
  const chosen = $derived(shown?.sources ?? []);

  function edit(change: Partial<Tagged>) {
    unsaved.value = shown && { ...shown, ...change };
  }

  const formats = [
    { value: 'slack', label: 'Slack' },
    { value: 'discord', label: 'Discord' },
    { value: 'json', label: 'Plain JSON' },
  ] as const;

  const save = new Action(async (test: boolean) => {
    const params = { query: { test }, header: { 'If-Match': [shown?.tag ?? ''] } };
    await api.PUT('/api/v1/webhook', { params, body: { url: url.trim(), format, sources: chosen } });
    await fetchWebhook().then((saved) => (stored.data = saved), stored.reload);
    unsaved.clear();
    toast(test ? 'A test alert was delivered, and the webhook is saved' : 'Webhook saved');
  });

  function discard() {
    save.error = undefined;
    unsaved.clear();
    stored.reload();
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void save.run(false);
  }
</script>

<Card
  title="Webhook"
  description="Only admins see this. Anyone who has the address can post to your channel."
>
  <Loaded from={stored}>
    <form class="stack" onsubmit={submit}>
      <Segmented label="Format" options={formats} bind:value={() => format, (format) => edit({ format })} />
      <TextField
        label="Address"
        type="url"
        mono
        hint="Leave it empty to send nothing."
        bind:value={() => url, (url) => edit({ url })}
      />
      <fieldset class="row">
        <legend class="small">
          Only for these sources <span class="muted">(with none chosen, for all)</span>
        </legend>
        {#each sources.all as { name } (name)}
          <Switch
            label={name}
            bind:checked={
              () => chosen.includes(name),
              (on) => edit({ sources: on ? [...chosen, name] : chosen.filter((other) => other !== name) })
            }
          />
        {/each}
      </fieldset>
      {#if save.error}
        <Notice tone="bad">
          {save.error.message}
          {#snippet actions()}
            {#if save.error instanceof ApiError && save.error.status === 412}
              <Button small onclick={discard}>Load their version</Button>
            {/if}
          {/snippet}
        </Notice>
      {/if}
      <div class="row">
        <Button type="submit" variant="primary" busy={save.busy}>Save</Button>
        <Button denied={url ? undefined : 'Give an address first.'} onclick={() => save.run(true)}>
          Test and save
        </Button>
        {#if unsaved.value}<Button variant="quiet" onclick={discard}>Discard</Button>{/if}
      </div>
    </form>
  </Loaded>
</Card>

<style>
  form {
    max-width: 640px;
  }

  fieldset {
    column-gap: var(--space-5);
  }

  legend {
    padding: 0 0 var(--space-1);
    font-weight: 500;
  }
</style>
