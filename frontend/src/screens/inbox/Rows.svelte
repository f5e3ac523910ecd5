<!-- @component One page of a list, whose rows open by their first link. The keys j and k step through them. -->
<script lang="ts" module>
  /** How far each list was scrolled when one of its rows was opened, by address. */
  const leftAt: Record<string, number | undefined> = {};
</script>

<script lang="ts" generics="Item extends { id?: string }">
  import ChevronLeft from '@lucide/svelte/icons/chevron-left';
  import ChevronRight from '@lucide/svelte/icons/chevron-right';
  import ChevronsLeft from '@lucide/svelte/icons/chevrons-left';
  import { onMount, type Snippet } from 'svelte';
  import { on } from 'svelte/events';
  import { route } from '../../shell/route.svelte';
  import Button from '../../ui/Button.svelte';
  import Card from '../../ui/Card.svelte';
  import { formatCount } from '../../ui/format';
  import { onShortcut } from '../../ui/shortcut';
  import { paging } from './paging';

  interface Props {
    noun: string;
    page: { items: Item[]; total: number; next: string };
    /** How many rows a full page has. */
    size?: number;
    head: Snippet;
    row: Snippet<[Item]>;
  }

  let { noun, page, size = 50, head, row }: Props = $props();

  let table = $state<HTMLTableElement>();
  const cursor = $derived(paging.cursor);
  const before = $derived(paging.pagesBefore * size);

  function step(by: number) {
    const rows = [...(table?.tBodies[0]?.rows ?? [])];
    const at = rows.findIndex((row) => row.contains(document.activeElement));
    rows[at < 0 ? 0 : at + by]?.querySelector('a')?.focus();
  }

  $effect(() => onShortcut('j', () => step(1)));
  $effect(() => onShortcut('k', () => step(-1)));
  $effect(() => {
    if (cursor) table?.closest('main')?.scrollTo(0, 0);
  });

  onMount(() => {
    const [main, address] = [table?.closest('main'), route.with({})];
    const top = leftAt[address];
    if (top) main?.scrollTo(0, top);
    leftAt[address] = undefined;
    return table && on(table, 'click', noteScroll, { capture: true });
  });

  function noteScroll() {
    leftAt[route.with({})] = table?.closest('main')?.scrollTop;
  }
</script>

<Card flush>
  <div class="scroller">
    <table class="table wraps" aria-label="{noun}s" bind:this={table}>
      <thead><tr>{@render head()}</tr></thead>
      <tbody>
        {#each page.items as item (item.id)}
          <tr>{@render row(item)}</tr>
        {/each}
      </tbody>
    </table>
  </div>
  <nav class="row small muted" aria-label="Pages">
    <span class="count">
      {#if cursor || page.next}{formatCount(before + 1)}–{formatCount(before + page.items.length)} of{/if}
      {formatCount(page.total, noun)}
    </span>
    {#if paging.pagesBefore > 1}<Button small icon={ChevronsLeft} href={paging.first()}>
        First page
      </Button>{/if}
    {#if cursor}<Button small icon={ChevronLeft} href={paging.previous()}>Previous page</Button>{/if}
    {#if page.next}<Button small icon={ChevronRight} href={paging.next(page.next)}>Next page</Button>{/if}
  </nav>
</Card>

<style>
  .scroller {
    overflow: auto hidden;
  }

  table {
    table-layout: fixed;
  }

  table :global(:is(th, td)) {
    padding-inline: var(--space-2);
  }

  table :global(:is(th, td):first-child) {
    padding-left: var(--space-4);
  }

  table :global(:is(th, td):last-child) {
    padding-right: var(--space-4);
  }

  /* WebKit positions against a table row only if it has a transform. Even then a link's cover is
     as tall as the table, so the scroller hides the excess and the row draws the focus ring. */
  tbody tr {
    transform: translate(0);
  }

  tbody :global(a) {
    outline: 0;
    color: var(--text);
    font-weight: 500;
    text-decoration: none;
  }

  tbody :global(a::after) {
    content: '';
    position: absolute;
    inset: 0;
  }

  /* Not :focus-visible, which WebKit withholds from j and k after any click. */
  tbody tr:focus-within {
    outline: 2px solid var(--mark-accent);
    outline-offset: -2px;
  }

  nav {
    padding: var(--space-2) var(--space-4);
    border-top: 1px solid var(--border);
  }

  .count {
    flex: 1;
  }
</style>
