<!-- @component One row of the timeline. Its words say all that its marks show. -->
<script lang="ts">
  import type { Snippet } from 'svelte';
  import Id from '../../../ui/Id.svelte';
  import { lookOf } from '../../../ui/states';

  interface Props {
    name: string;
    /** A session's id or a token's fingerprint. */
    id?: string;
    notes?: (string | false | undefined)[];
    /** The class of the finding that points at it, if one does. */
    grade?: string;
    figure?: string;
    children: Snippet;
  }

  let { name, id, notes = [], grade, figure, children }: Props = $props();

  const look = $derived(grade ? lookOf(grade) : undefined);
  const note = $derived(notes.filter(Boolean).join(' · '));
</script>

<div class="lane" data-tone={look?.tone}>
  <div class="words">
    <div class="name">
      {#if look}<look.icon size={13} role="img" aria-label="Finding:" />{/if}
      <span>{name}</span>
      {#if id}<span class="id muted"><Id {id} /></span>{/if}
    </div>
    {#if note}<div class="note">{note}</div>{/if}
  </div>
  <div class="track" aria-hidden="true">{@render children()}</div>
  <div class="figure numeric small muted">{figure}</div>
</div>

<style>
  .lane {
    display: grid;
    grid-template-columns: var(--lane-columns);
    column-gap: var(--space-3);
    padding-inline: var(--space-4);
  }

  .lane:hover {
    background: var(--sunken);
  }

  .lane[data-tone] {
    background: var(--tone-soft);
    box-shadow: inset 2px 0 var(--tone-mark);
  }

  .words {
    padding-block: 3px;
    overflow-wrap: anywhere;
  }

  .name :global(svg) {
    margin-right: 2px;
    vertical-align: -2px;
  }

  .id {
    margin-left: 2px;
  }

  .id :global(code) {
    font-size: var(--text-xs);
  }

  .note {
    color: var(--text-muted);
    font-size: var(--text-xs);
  }

  .lane[data-tone] :is(.name, .note) {
    color: var(--tone);
    font-weight: 500;
  }

  .track {
    position: relative;
  }

  /* The drop, drawn through every lane. */
  .track::before {
    content: '';
    position: absolute;
    inset-block: 0;
    left: var(--drop);
    border-left: 1px solid var(--border-strong);
  }

  .figure {
    align-self: center;
    text-align: right;
  }
</style>
