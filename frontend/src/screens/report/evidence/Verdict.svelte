<!-- @component What happened in a sentence, and the fix. Its children stand beside the class. -->
<script lang="ts">
  import Wrench from '@lucide/svelte/icons/wrench';
  import type { Snippet } from 'svelte';
  import type { Schemas } from '../../../api/client';
  import StateBadge from '../../../ui/StateBadge.svelte';
  import { lookOf } from '../../../ui/states';

  interface Props {
    /** The class of the finding that the sentence is about, if any. */
    grade?: string;
    sentence: string;
    fix?: string;
    lesser?: Schemas['DiagnoseTitledFinding'][];
    children?: Snippet;
    footnote?: Snippet;
  }

  let { grade, sentence, fix, lesser = [], children, footnote }: Props = $props();
</script>

{#snippet remedy(text: string | undefined)}
  {#if text}
    <p class="fix"><Wrench size={14} aria-hidden="true" /><span><strong>Fix.</strong> {text}</span></p>
  {/if}
{/snippet}

<div class="verdict" data-tone={lookOf(grade ?? '').tone}>
  <div class="finding">
    <div class="row">
      {#if grade}<StateBadge state={grade} />{/if}{@render children?.()}
    </div>
    <p class="sentence">{sentence}</p>
    {@render remedy(fix)}
    {@render footnote?.()}
  </div>
  {#each lesser as finding, index (index)}
    <div class="finding">
      <div class="row"><StateBadge state={finding.class} /><strong>{finding.title}</strong></div>
      <p>{finding.summary}</p>
      {@render remedy(finding.fix)}
    </div>
  {/each}
</div>

<style>
  .verdict {
    border: 1px solid var(--border);
    border-radius: var(--radius-lg);
    background: var(--surface);
    box-shadow: inset 3px 0 var(--tone-mark);
    overflow-wrap: anywhere;
  }

  .finding {
    display: grid;
    gap: 6px;
    padding: var(--space-3) var(--space-4) var(--space-3) 19px;
  }

  .finding + .finding {
    border-top: 1px solid var(--border);
  }

  .sentence {
    font-size: 16px;
    font-weight: 500;
    letter-spacing: -0.01em;
    line-height: 1.4;
  }

  .fix {
    display: flex;
    gap: var(--space-2);
    color: var(--text-muted);
  }

  .fix :global(svg) {
    margin-top: 3px;
  }

  strong {
    color: var(--text);
  }
</style>
