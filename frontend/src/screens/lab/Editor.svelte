<!-- @component A scenario's YAML with numbered lines. The line that an error names is marked. -->
<script lang="ts">
  import Play from '@lucide/svelte/icons/play';
  import Button from '../../ui/Button.svelte';

  interface Props {
    text: string;
    error: Error | undefined;
    busy: boolean;
    onrun: () => void;
  }

  let { text = $bindable(), error, busy, onrun }: Props = $props();

  const leastLines = 14;

  const lines = $derived(Math.max(text.split('\n').length + 1, leastLines));
  const badLine = $derived(Number(/^line (\d+)/i.exec(error?.message ?? '')?.[1]));

  function onkeydown(event: KeyboardEvent) {
    if (event.key === 'Enter' && (event.ctrlKey || event.metaKey)) onrun();
  }
</script>

<div class="editor mono">
  <div class="numbers muted" aria-hidden="true">
    {#each { length: lines }, index (index)}<div class={{ bad: index + 1 === badLine }}>
        {index + 1}
      </div>{/each}
  </div>
  <textarea
    aria-label="Scenario as YAML"
    aria-invalid={badLine > 0}
    rows={lines}
    spellcheck="false"
    autocapitalize="off"
    bind:value={text}
    {onkeydown}></textarea>
</div>
<div class="row">
  <Button icon={Play} {busy} onclick={onrun}>Run as written</Button>
  <span class="small muted"><kbd>Ctrl</kbd> <kbd>Enter</kbd></span>
</div>

<style>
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
    padding: var(--space-2) var(--space-3);
    overflow-y: hidden;
    border: 0;
    outline: 0;
    background: none;
    resize: none;
    white-space: pre;
  }
</style>
