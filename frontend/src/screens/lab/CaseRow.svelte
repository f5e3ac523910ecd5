<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import { access } from '../../api/access.svelte';
  import { Action } from '../../api/action.svelte';
  import Button from '../../ui/Button.svelte';
  import StateBadge from '../../ui/StateBadge.svelte';
  import Time from '../../ui/Time.svelte';
  import { toastError } from '../../ui/toast.svelte';
  import { type Case, caseHref } from './cases';

  let { item, run }: { item: Case; run: () => Promise<void> } = $props();

  const result = $derived(item.last_result);
  const failure = $derived(result?.failures[0]);
  const running = new Action(() => run(), toastError);
</script>

<li>
  <div><StateBadge state={result ? (failure ? 'failed' : 'passed') : 'not_run'} /></div>
  <div class="truncate">
    <a href={caseHref(item.id)}>{item.name}</a>
    <span class="small muted">
      {failure ?? item.description ?? (item.author && `Saved by ${item.author}`)}
    </span>
  </div>
  <span class="small muted">
    {#if result}<Time at={result.ran_at} />{/if}
  </span>
  <Button
    small
    variant="quiet"
    icon={Play}
    label="Run {item.name}"
    denied={access.denied('test')}
    busy={running.busy}
    onclick={() => running.run()}
  />
</li>

<style>
  li {
    display: grid;
    grid-template-columns: 76px minmax(0, 1fr) auto auto;
    align-items: center;
    gap: var(--space-2);
    padding: 5px var(--space-2) 5px var(--space-4);
  }

  li:not(:first-child) {
    border-top: 1px solid var(--border);
  }

  li:hover {
    background: var(--sunken);
  }

  .truncate {
    padding: 3px;
    color: var(--text-muted);
  }

  a {
    margin-right: var(--space-2);
    color: var(--text);
    font-weight: 500;
  }

  @media (max-width: 760px) {
    a {
      display: block;
      white-space: normal;
    }
  }
</style>
