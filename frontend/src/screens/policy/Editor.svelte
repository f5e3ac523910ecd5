<script lang="ts">
  import type { Snippet } from 'svelte';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import { ApiError, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import { draft } from '../../ui/draft.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import ErrorState from '../../ui/ErrorState.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Select from '../../ui/Select.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { toast } from '../../ui/toast.svelte';
  import { changesBetween, durations } from './changes';
  import { type PolicyForm, formOf, mergeRows } from './form';
  import Overrides from './Overrides.svelte';
  import { checkPolicy, savePolicy } from './store';
  import TokenBudget from './TokenBudget.svelte';

  interface Props {
    current: Schemas['PolicyStatus'];
    onchange: () => Promise<void>;
    /** What stands beside the fields, under the unsaved changes. */
    children: Snippet;
  }

  let { current, onchange, children }: Props = $props();

  const whileAway = [
    { value: 'shielded', label: 'Shielded: cannot be hurt' },
    { value: 'vulnerable', label: 'Vulnerable: can be hurt' },
  ] as const;
  const denied = access.denied('set_policy');

  interface Unsaved {
    /** Only the fields that were touched, so that they can be laid over a version that someone else saved. */
    edits: Partial<PolicyForm>;
    startedFrom?: Schemas['PolicyStatus'];
    note: string;
  }

  const unsaved = draft<Unsaved>('policy', { edits: {}, note: '' });
  const { edits, startedFrom, note } = $derived(unsaved.value);
  let form = $state<HTMLFormElement>();

  const policy = $derived({ ...formOf(startedFrom ?? current), ...edits });
  const complete = $derived(durations.every(({ field }) => policy[field] !== undefined));
  const changes = $derived(complete ? changesBetween(formOf(startedFrom ?? current), policy) : []);
  const overtaken = $derived(
    startedFrom && startedFrom.version !== current.version ? startedFrom : undefined,
  );

  const check = load(async (signal) => (startedFrom ? checkPolicy(edits, signal) : current.warnings), {
    keep: true,
  });

  const saving = new Action(async () => {
    try {
      await savePolicy({ ...edits, note }, (startedFrom ?? current).version);
    } catch (error) {
      // Someone else saved first. The refresh brings their version, and with it the notice.
      if (error instanceof ApiError && error.status === 412) return;
      throw error;
    } finally {
      await onchange();
    }
    discard();
    toast('The policy is saved and in force.');
  });

  const problem = $derived(check.error ?? saving.error);

  function edit(change: Partial<PolicyForm>) {
    unsaved.value.startedFrom ??= current;
    saving.error = undefined;
    unsaved.value.edits = { ...edits, ...change };
  }

  // Its button is no submit button, or Enter in any field would press it.
  function confirmAll() {
    edit({ grace_ms: policy.grace_ms });
    form?.requestSubmit();
  }

  function keepEdits(base: Schemas['PolicyStatus']) {
    if (edits.overrides) {
      edit({ overrides: mergeRows(formOf(base).overrides, edits.overrides, formOf(current).overrides) });
    }
    unsaved.value.startedFrom = current;
  }

  function discard() {
    unsaved.clear();
    saving.error = undefined;
  }

  function submit(event: SubmitEvent) {
    event.preventDefault();
    if (!overtaken) void saving.run();
  }
</script>

{#snippet warnings()}
  {#each check.data ?? [] as warning, index (index)}<Notice tone="warn">{warning}</Notice>{/each}
{/snippet}

<form bind:this={form} onsubmit={submit}>
  <fieldset disabled={Boolean(denied)}>
    {#if denied}<Notice>{denied}</Notice>{/if}
    {#if current.unstated}
      <Notice>
        No drop is judged by this grace period: it is one of the defaults that nobody chose, or a guess. Enter
        what your server does. The first one saved also applies to past drops.
        <div><Button small busy={saving.busy} onclick={confirmAll}>Confirm these values</Button></div>
      </Notice>
    {/if}
    <Card title="For every player">
      <div class="fields">
        {#each durations as { field, label, hint } (field)}
          {const fixed = $derived(current.grace_told && field === 'grace_ms')}
          <DurationField
            {label}
            hint={fixed ? 'Told to the tap. Change it on your server, then under Connect.' : hint}
            required
            disabled={fixed}
            bind:value={() => policy[field], (ms) => edit({ [field]: ms })}
          />
        {/each}
        <Select
          label="While away"
          options={whileAway}
          bind:value={() => policy.while_away ?? 'shielded', (rule) => edit({ while_away: rule })}
        />
      </div>
      <TokenBudget {policy} />
    </Card>
    <Overrides
      overrides={policy.overrides}
      graceTold={current.grace_told}
      onchange={(overrides) => edit({ overrides })}
    />
  </fieldset>

  <div class="side">
    {#if startedFrom}
      <Card title="Unsaved changes">
        {#if overtaken && !saving.busy}
          <Notice tone="warn">
            <strong>{current.author} changed the policy while you were editing.</strong>
            {changesBetween(overtaken.policy, current.policy).join('. ')}.
          </Notice>
        {/if}
        {#each changes as change, index (index)}<p>{change}</p>{:else}<p class="muted">
            Nothing to save yet.
          </p>{/each}
        {#if problem}<ErrorState error={problem} />{:else}{@render warnings()}{/if}
        <TextField
          label="Note"
          placeholder="Why, for the history"
          maxlength={500}
          bind:value={unsaved.value.note}
        />
        <div class="row">
          {#if overtaken && !saving.busy}
            <Button variant="primary" onclick={() => keepEdits(overtaken)}>Keep my edits</Button>
          {:else}
            <Button
              type="submit"
              variant="primary"
              busy={saving.busy}
              disabled={complete && changes.length === 0 && !current.unstated}
            >
              {check.data?.length ? 'Save anyway' : 'Save'}
            </Button>
          {/if}
          <Button onclick={discard}>Discard</Button>
        </div>
      </Card>
    {:else}
      {@render warnings()}
    {/if}
    {@render children()}
  </div>
</form>

<style>
  form,
  fieldset,
  .side {
    display: grid;
    grid-template-columns: minmax(0, 1fr);
    align-items: start;
    gap: var(--space-4);
  }

  @media (min-width: 1000px) {
    form {
      grid-template-columns: minmax(0, 5fr) minmax(0, 3fr);
      max-width: 1240px;
    }
  }

  .fields {
    display: grid;
    grid-template-columns: repeat(auto-fill, minmax(max(220px, 40%), 1fr));
    gap: var(--space-3) var(--space-4);
  }
</style>
