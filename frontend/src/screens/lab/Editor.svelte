<!-- @component A scenario's YAML with numbered lines. Its result stays in view below, and a mistake is marked. -->
<script lang="ts">
  import { access } from '../../api/access.svelte';
  import type { Bench } from './bench.svelte';
  import Outcome from './Outcome.svelte';

  let { bench }: { bench: Bench } = $props();

  const leastLines = 14;

  let numbers = $state<HTMLElement>();
  let textarea = $state<HTMLTextAreaElement>();

  const lines = $derived(bench.text.split('\n'));
  const rows = $derived(Math.max(lines.length + 1, leastLines));
  const badLine = $derived(bench.badLine ?? 0);

  function goToMistake() {
    const start = lines.slice(0, badLine - 1).reduce((length, line) => length + line.length + 1, 0);
    textarea?.focus({ preventScroll: true });
    textarea?.setSelectionRange(start, start);
    numbers?.children[badLine - 1]?.scrollIntoView({ block: 'center' });
  }
</script>

<div class="editor mono">
  <div class="numbers muted" aria-hidden="true" bind:this={numbers}>
    {#each { length: rows }, index (index)}<div class={{ bad: index + 1 === badLine }}>
        {index + 1}
      </div>{/each}
  </div>
  <textarea
    aria-label="Scenario as YAML"
    aria-invalid={badLine > 0}
    {rows}
    spellcheck="false"
    autocapitalize="off"
    readonly={bench.varying || !access.can('test')}
    bind:this={textarea}
    bind:value={() => bench.text, (text) => bench.type(text)}></textarea>
</div>
<div class="result stack"><Outcome {bench} onmistake={goToMistake} /></div>

<style>
  .result {
    position: sticky;
    bottom: 0;
    padding-block: var(--space-2);
    background: var(--page);
  }

  /* The caret is kept clear of the result. */
  :global(main):has(.result) {
    scroll-padding-bottom: 160px;
  }

  .editor {
    position: relative;
    display: flex;
    overflow: hidden;
    border: 1px solid var(--border-strong);
    border-radius: var(--radius);
    background: var(--surface);
    line-height: 20px;
  }

  .editor:focus-within {
    outline: 2px solid var(--mark-accent);
    outline-offset: -1px;
  }

  .numbers {
    min-width: 44px;
    padding: var(--space-2);
    background: var(--sunken);
    text-align: right;
  }

  .bad {
    color: var(--bad);
    font-weight: 700;
  }

  .bad::before {
    content: '▶';
    position: absolute;
    inset-inline: 0;
    padding-left: var(--space-1);
    background: color-mix(in srgb, var(--mark-bad) 12%, transparent);
    text-align: left;
    pointer-events: none;
  }

  textarea {
    flex: 1;
    min-width: 0;
    padding: var(--space-2) var(--space-3);
    overflow-y: hidden;
    border: 0;
    outline: 0;
    background: none;
    resize: none;
    white-space: pre;
  }
</style>
