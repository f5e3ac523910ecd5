<!-- @component Shows whom a proposal affects, then writes it into the policy, for good or for a trial. -->
<script lang="ts">
  import { tick } from 'svelte';
  import { Action } from '../../api/action.svelte';
  import { api, ApiError, body, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { route } from '../../shell/route.svelte';
  import { sources } from '../../shell/sources.svelte';
  import Button from '../../ui/Button.svelte';
  import Dialog from '../../ui/Dialog.svelte';
  import { draft } from '../../ui/draft.svelte';
  import DurationField from '../../ui/DurationField.svelte';
  import { formatCount, formatName, formatPercent } from '../../ui/format';
  import Loaded from '../../ui/Loaded.svelte';
  import Notice from '../../ui/Notice.svelte';
  import Segmented from '../../ui/Segmented.svelte';
  import Switch from '../../ui/Switch.svelte';
  import TextField from '../../ui/TextField.svelte';
  import { toast } from '../../ui/toast.svelte';
  import Outcome from './Outcome.svelte';
  import SplitTable from './SplitTable.svelte';

  interface Props {
    terms: Schemas['Terms'];
    trial: boolean;
    /** The sets of attributes that the filter allows, which overrides can match. */
    audience: Record<string, string>[];
    period_ms?: number;
    split?: string;
    onclose: () => void;
    onapplied: () => void;
    /** Someone else changed the policy first. */
    onconflict: () => void;
  }

  let { terms, trial, audience, period_ms, split, onclose, onapplied, onconflict }: Props = $props();

  const spell = (when: Record<string, string>) =>
    Object.entries(when)
      .map((pair) => pair.join(' '))
      .join(' and ');
  const filtered = $derived(audience.map(spell).join(' or '));
  let scope = $derived(filtered ? 'filtered' : 'everyone');
  let for_ms = $state<number | undefined>(24 * 3_600_000);
  const note = draft('note on a proposal', '');
  let open = $state(true);

  /** Shuts the dialog before its owner removes it, so that focus goes back to the opener. */
  async function close(then = onclose) {
    open = false;
    await tick();
    then();
  }

  const path = { source: sources.name };
  const proposal = $derived({ terms, when: scope === 'filtered' ? audience : undefined });
  const preview = load(
    (signal) =>
      body(
        api.POST('/api/v1/sources/{source}/tuning/preview', {
          params: { path, query: { period_ms, split } },
          body: proposal,
          signal,
        }),
      ),
    { keep: true },
  );

  const apply = new Action(async () => {
    if (!preview.data || preview.loading) return;
    const { version, summary } = preview.data;
    await api.POST('/api/v1/sources/{source}/tuning/apply', {
      params: { path },
      body: { ...proposal, version, note: note.value, trial_ms: trial ? for_ms : undefined },
    });
    note.clear();
    toast(`${trial ? 'Trial started' : 'Applied'}: ${summary}`);
    await close(onapplied);
  }, refreshAfterConflict);

  function refreshAfterConflict(error: Error) {
    if (!(error instanceof ApiError && error.status === 409)) return;
    preview.reload();
    onconflict();
  }
</script>

<Dialog title="Apply to {sources.name}" wide bind:open={() => open, () => void close()} onsubmit={apply.run}>
  {#if filtered}
    <Segmented
      label="Apply to"
      bind:value={scope}
      options={[
        { value: 'filtered', label: `Players with ${filtered}` },
        { value: 'everyone', label: 'Everyone' },
      ]}
    />
  {:else if route.param('q')}
    <Notice tone="warn">
      This applies to everyone. For an override, filter by exact values, as in
      <code>platform:ios,android</code>.
    </Notice>
  {/if}
  <Loaded from={preview}>
    {#snippet children({ summary, affected, now, proposed, split, warnings })}
      <p>
        <strong>{formatName(summary)}.</strong>
        It affects {formatCount(affected.count)} of the {formatCount(affected.of, 'drop')} in this period ({formatPercent(
          affected.value,
        )}), counted without the filter.
      </p>
      {#if affected.count > 0}
        <Outcome {now} {proposed} />
        {#if split}<div class="split"><SplitTable {split} /></div>{/if}
      {/if}
      {#each warnings as warning (warning)}<Notice tone="warn">{warning}</Notice>{/each}
    {/snippet}
  </Loaded>
  <TextField label="Note" placeholder="Why, for the policy history" maxlength={500} bind:value={note.value} />
  <Switch label="Only as a trial" hint="It reverts by itself. Later edits are kept." bind:checked={trial} />
  {#if trial}<DurationField label="Length of the trial" required bind:value={for_ms} />{/if}
  {#if apply.error}<Notice tone="bad">{apply.error.message}</Notice>{/if}
  {#snippet actions()}
    <Button onclick={() => close()}>Cancel</Button>
    <Button
      type="submit"
      variant="primary"
      busy={apply.busy || preview.loading}
      denied={preview.error?.message}
    >
      {trial ? 'Start the trial' : 'Apply'}
    </Button>
  {/snippet}
</Dialog>

<style>
  .split {
    border: 1px solid var(--border);
    border-radius: var(--radius);
  }
</style>
