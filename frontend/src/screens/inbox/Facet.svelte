<!-- @component One field's commonest values. Each adds its term to the search, or takes it out. -->
<script lang="ts">
  import Check from '@lucide/svelte/icons/check';
  import { untrack } from 'svelte';
  import type { Schemas } from '../../api/client';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import { formatCount, formatName } from '../../ui/format';
  import { termsOf, toggleTerm } from './search';

  let { facet, search }: { facet: Schemas['InboxFacet']; search: string } = $props();

  const fewValues = 5;

  /** Closed at first, so that a game's own attributes come into view. */
  const lesser = ['class', 'cause', 'kind'];

  let open = $state(untrack(() => !lesser.includes(facet.field)));
  let all = $state(false);
  const terms = $derived(termsOf(search));
  const spelled = (name: string) => (facet.attribute ? name : formatName(name));
</script>

<details aria-label={spelled(facet.field)} bind:open>
  <summary class="small muted truncate">{spelled(facet.field)}</summary>
  {#each facet.values.slice(0, all ? undefined : fewValues) as { value, count, query } (query)}
    {const chosen = $derived(terms.includes(query))}
    <a
      class="small"
      href={route.with({ q: toggleTerm(search, query), cursor: undefined })}
      aria-current={chosen}
      title={query}
      style:--share="{(count / facet.count) * 100}%"
    >
      {#if chosen}<Check size={12} aria-hidden="true" />{/if}
      <span class="value truncate">{spelled(value)}</span>
      <span class="muted numeric">{formatCount(count)}</span>
    </a>
  {/each}
  {#if facet.values.length > fewValues}
    <Button small variant="quiet" onclick={() => (all = !all)}>
      {all ? 'Fewer' : `${facet.values.length - fewValues} more`}
    </Button>
  {/if}
  {#if all && facet.distinct > facet.values.length}
    <p class="small muted">Search for the other {formatCount(facet.distinct - facet.values.length)}.</p>
  {/if}
</details>

<style>
  summary {
    font-weight: 600;
    cursor: pointer;
  }

  summary,
  a,
  p {
    padding: 3px var(--space-2);
  }

  a {
    display: flex;
    align-items: center;
    gap: 6px;
    min-height: 24px;
    margin-bottom: 1px;
    border-radius: 4px;
    background: linear-gradient(to right, var(--hover) var(--share), transparent 0);
    color: var(--text);
  }

  a:hover,
  a[aria-current='true'] {
    background: var(--accent-soft);
    color: var(--accent);
    text-decoration: none;
  }

  .value {
    flex: 1;
  }
</style>
