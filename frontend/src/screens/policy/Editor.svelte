<script lang="ts">
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { ApiError, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { toast } from '../../ui/toast.svelte';
  import { changesBetween, durations, type Policy } from './changes';
  import Overrides from './Overrides.svelte';
  import { checkPolicy, savePolicy } from './store';
  import TokenBudget from './TokenBudget.svelte';

  let { current, onchange }: { current: Schemas['PolicyStatus']; onchange: () => void } = $props();

  const whileAway = [
    { value: 'shielded', label: 'Shielded: cannot be hurt' },
    { value: 'vulnerable', label: 'Vulnerable: can be hurt' },
  ] as const;
  const denied = access.denied('set_policy');

  /** Only the fields that were touched, so that they can be laid over a version that someone else saved. */
  let edits = $state.raw<Partial<Policy>>({});
  let startedFrom = $state.raw<Schemas['PolicyStatus']>();
  let note = $state('');

  const draft = $derived({ ...current.policy, ...edits });
  const complete = $derived(durations.every(({ field }) => draft[field] !== undefined));
  const changes = $derived(complete ? changesBetween(current.policy, draft) : []);
  const overtaken = $derived(
    startedFrom && startedFrom.version !== current.version ? startedFrom : undefined,
  );

  const check = load(async (signal) => (startedFrom ? checkPolicy(edits, signal) : current.warnings));

  const saving = new Action(async () => {
    try {
      await savePolicy({ ...edits, note }, (startedFrom ?? current).version);
    } catch (error) {
      // Someone else saved first. The refresh brings their version, and with it the notice.
      if (error instanceof ApiError && error.status === 412) return;
      throw error;
    } finally {
      onchange();
    }
    discard();
    toast('The policy is saved and in force.');
  });

  function edit(change: Partial<Policy>) {
    startedFrom ??= current;
    edits = { ...edits, ...change };
  }

  function discard() {
    [edits, startedFrom, note, saving.error] = [{}, undefined, '', undefined];
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    void saving.run();
  }
</script>

<form onsubmit={submit}>
  <fieldset disabled={Boolean(denied)}>
    {#if denied}<Notice>{denied}</Notice>{/if}
    <Card title="For every player">
      <div class="fields">
        {#each durations as { field, label, hint } (field)}
          {const fixed = $derived(current.grace_told && field === 'grace_ms')}
          <DurationField
            {label}
            hint={fixed ? 'Told to the tap. Change it on your server, then under Connect.' : hint}
            required
            disabled={fixed}
            bind:value={() => draft[field], (ms) => edit({ [field]: ms })}
          />
        {/each}
        <Select
          label="While away"
          options={whileAway}
          bind:value={() => draft.while_away ?? 'shielded', (rule) => edit({ while_away: rule })}
        />
      </div>
      <TokenBudget policy={draft} />
    </Card>
    {#if !current.grace_told}<Overrides
        overrides={draft.overrides}
        onchange={(overrides) => edit({ overrides })}
      />{/if}
  </fieldset>

  <div class={['verdict stack', { editing: startedFrom }]}>
    {#if overtaken && !saving.busy}
      <Notice tone="warn">
        <strong>{current.author} changed the policy while you were editing.</strong>
        {changesBetween(overtaken.policy, current.policy).join('. ')}.
        {#snippet actions()}<Button small onclick={() => (startedFrom = current)}>
            Keep my edits
          </Button>{/snippet}
      </Notice>
    {/if}
    {#if saving.error ?? check.error}
      <ErrorState error={(check.error ?? saving.error) as Error} />
    {:else}
      {#each check.data ?? [] as warning, index (index)}<Notice tone="warn">{warning}</Notice>{/each}
    {/if}
    {#if startedFrom}
      <p class="small numeric">{changes.join(' · ') || 'Nothing to save yet.'}</p>
      <div class="save">
        <TextField
          label="Note"
          hideLabel
          placeholder="Why? A note for the history"
          maxlength={500}
          bind:value={note}
        />
        <Button onclick={discard}>Discard</Button>
        <Button
          type="submit"
          variant="primary"
          busy={saving.busy}
          denied={overtaken && 'Look at the newer version first.'}
          disabled={complete && changes.length === 0}
        >
          {check.data?.length ? 'Save anyway' : 'Save'}
        </Button>
      </div>
    {/if}
  </div>
</form>

<style>
  form,
  fieldset {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    gap: var(--space-4);
  }

  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(max(220px, 40%), 1fr));
    gap: var(--space-3) var(--space-4);
  }

  .editing {
    position: sticky;
    bottom: var(--space-3);
    z-index: 2;
    gap: var(--space-2);
    padding: var(--space-3);
    border: 1px solid var(--border-strong);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow-raised);
  }

  .save {
    display: grid;
    grid-template-columns: 1fr auto auto;
    gap: var(--space-2);
  }
</style>
