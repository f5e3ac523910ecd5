<!-- @component An issue or a report in two lines: its linked title, and its children under that. -->
<script lang="ts">
  import MessageSquare from '@lucide/svelte/icons/message-square';
  import type { Snippet } from 'svelte';
  import { formatName } from '../../ui/format';
  import { lookOf } from '../../ui/states';

  interface Props {
    /** A finding's class or an outcome; undefined for what has only a message. */
    state: string | undefined;
    title: string;
    href: string;
    badges?: Snippet;
    children: Snippet;
  }

  let { state, title, href, badges, children }: Props = $props();

  const look = $derived(state ? lookOf(state) : { tone: 'neutral', icon: MessageSquare });
</script>

<div class="entry">
  <span class="icon" data-tone={look.tone} role="img" aria-label={formatName(state ?? 'message')}>
    <look.icon size={14} aria-hidden="true" />
  </span>
  <div class="title"><a class="truncate" {href}>{title}</a>{@render badges?.()}</div>
  <div class="small muted truncate">{@render children()}</div>
</div>

<style>
  .entry {
    display: grid;
    grid-template-columns: auto minmax(0, 1fr);
    align-items: center;
    column-gap: 10px;
  }

  .icon {
    display: grid;
    grid-row: span 2;
    width: 28px;
    height: 28px;
    place-items: center;
    border-radius: var(--radius);
    background: var(--tone-soft);
    color: var(--tone);
  }

  .title {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 0 var(--space-2);
    min-width: 0;
  }
</style>
