<script lang="ts">
  import { Action } from '../../api/action.svelte';
  import { api, type Schemas } from '../../api/client';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import Switch from '../../ui/Switch.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { toast } from '../../ui/toast.svelte';

  let { saved }: { saved: Schemas['InboxWebhook'] } = $props();

  let url = $derived(saved.url);
  let format = $derived(saved.format);
  let chosen = $derived(saved.sources ?? []);

  const formats = [
    { value: 'slack', label: 'Slack' },
    { value: 'discord', label: 'Discord' },
    { value: 'json', label: 'Plain JSON' },
  ] as const;

  const save = new Action(async (test: boolean) => {
    await api.PUT('/api/v1/webhook', { body: { url: url.trim(), format, sources: chosen } });
    if (test) await api.POST('/api/v1/webhook/test');
    toast(test ? 'Saved, and a test alert was delivered' : 'Webhook saved');
  });

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void save.run(false);
  }
</script>

<Card
  title="Webhook"
  description="Only admins see this. Anyone who has the address can post to your channel."
>
  <form class="stack" onsubmit={submit}>
    <Segmented label="Format" options={formats} bind:value={format} />
    <TextField label="Address" type="url" mono hint="Leave it empty to send nothing." bind:value={url} />
    <fieldset class="row">
      <legend class="small">
        Only for these sources <span class="muted">(with none chosen, for all)</span>
      </legend>
      {#each sources.all as { name } (name)}
        <Switch
          label={name}
          bind:checked={
            () => chosen.includes(name),
            (on) => (chosen = on ? [...chosen, name] : chosen.filter((other) => other !== name))
          }
        />
      {/each}
    </fieldset>
    {#if save.error}<Notice tone="bad">{save.error.message}</Notice>{/if}
    <div class="row">
      <Button type="submit" variant="primary" busy={save.busy}>Save</Button>
      <Button denied={url ? undefined : 'Give an address first.'} onclick={() => save.run(true)}>
        Save and test
      </Button>
    </div>
  </form>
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
