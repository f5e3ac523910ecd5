<!-- @component The search over the present source's reports, with completion of fields and values. -->
<script lang="ts">
  import Search from '@lucide/svelte/icons/search';
  import { tick } from 'svelte';
  import { api, body, type Schemas } from '../../api/client';
  import { load } from '../../api/load.svelte';
  import { sources } from '../../shell/sources.svelte';
  import { formatCount } from '../../ui/format';
  import { focusOnSlash } from '../../ui/shortcut';
  import TextField from '../../ui/TextField.svelte';
  import { completed } from './search';

  interface Props {
    label: string;
    /** Changes on Enter, when a value is picked, and when the box is emptied or left. */
    value: string;
    placeholder?: string;
    /** Terms that hold besides those in the box, so that suggestions count what the list does. */
    within?: string;
  }

  let {
    label,
    value = $bindable(),
    placeholder = 'Search, as in finding:grace_expired platform:ios gap:30s..35s',
    within = '',
  }: Props = $props();

  const id = $props.id();
  const scope = $derived(`source:${sources.name} ${within} `);

  let input = $state<HTMLInputElement>();
  let text = $derived(value);
  /** The text before the caret while the list is open. */
  let lead = $state<string>();
  let active = $state(-1);

  const completions = load(
    async (signal) => {
      if (lead === undefined) return [];
      const params = { query: { q: scope + lead } };
      return (await body(api.GET('/api/v1/search/completions', { params, signal }))).items;
    },
    { keep: true },
  );
  const options = $derived(
    lead === undefined ? [] : (completions.data ?? []).filter(({ query }) => !query.endsWith(' source:')),
  );

  function suggest() {
    lead = text.slice(0, input?.selectionStart ?? undefined);
    active = -1;
  }

  function commit() {
    lead = undefined;
    if (text.trim() !== value) value = text.trim();
  }

  async function take({ query }: Schemas['InboxSuggestion']) {
    const taken = query.slice(scope.length);
    const next = completed(text, lead?.length ?? text.length, taken);
    const isField = taken.endsWith(':');
    text = next;
    if (!isField) commit();
    await tick();
    text = next; // with the space that the committed search lacks, ready for the next term
    await tick();
    input?.setSelectionRange(taken.length, taken.length);
    if (isField) suggest();
  }

  function move(step: number) {
    if (lead === undefined) return suggest();
    // -1 is the box itself, so the arrows cycle through one place more than there are options.
    const places = options.length + 1;
    active = ((active + 1 + step + places) % places) - 1;
    document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' });
  }

  function onkeydown(event: KeyboardEvent) {
    const chosen = options[active];
    if (event.isComposing) return;
    if (event.key === 'ArrowDown') move(1);
    else if (event.key === 'ArrowUp') move(-1);
    else if (event.key === 'Escape') lead = undefined;
    else if (chosen && (event.key === 'Enter' || event.key === 'Tab')) void take(chosen);
    else if (event.key === 'Enter') commit();
    else return;
    event.preventDefault();
  }
</script>

<div class="search">
  <TextField
    {label}
    {placeholder}
    hideLabel
    icon={Search}
    spellcheck={false}
    autocapitalize="off"
    role="combobox"
    aria-autocomplete="list"
    aria-keyshortcuts="/"
    aria-controls={id}
    aria-expanded={options.length > 0}
    aria-activedescendant={options[active] && `${id}-${active}`}
    bind:element={input}
    bind:value={
      () => text,
      (typed = '') => {
        text = typed;
        if (typed === '') commit();
        suggest();
      }
    }
    {onkeydown}
    onclick={suggest}
    onblur={commit}
    {@attach focusOnSlash}
  />
  <!-- The focus stays in the box, which has the keys. -->
  <ul
    {id}
    role="listbox"
    aria-label="Suggestions"
    hidden={options.length === 0}
    tabindex="-1"
    onmousedown={(event) => event.preventDefault()}
  >
    {#each options as option, index (option.query)}
      <!-- svelte-ignore a11y_click_events_have_key_events -->
      <li id="{id}-{index}" role="option" aria-selected={index === active} onclick={() => take(option)}>
        <code class="truncate">{option.label}</code>
        <span class="about small muted truncate">{option.about}</span>
        {#if option.count}<span class="small muted numeric">{formatCount(option.count)}</span>{/if}
      </li>
    {/each}
  </ul>
</div>

<style>
  .search {
    position: relative;
    flex: 1 1 260px;
  }

  ul {
    position: absolute;
    z-index: 5;
    width: min(100%, 480px);
    max-height: 320px;
    margin-top: var(--space-1);
    padding: var(--space-1);
    overflow-y: auto;
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: var(--shadow-raised);
  }

  li {
    display: flex;
    align-items: baseline;
    gap: var(--space-3);
    padding: 5px var(--space-2);
    border-radius: var(--radius);
    cursor: pointer;
  }

  li:hover {
    background: var(--hover);
  }

  li[aria-selected='true'] {
    background: var(--accent-soft);
    box-shadow: inset 2px 0 var(--mark-accent);
  }

  code {
    min-width: 14ch;
  }

  .about {
    flex: 1;
  }
</style>
