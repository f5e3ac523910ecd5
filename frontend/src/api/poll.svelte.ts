import { on } from 'svelte/events';
import { createSubscriber } from 'svelte/reactivity';
import type { Load } from './load.svelte';

const onVisibilityChange = createSubscriber((update) => on(document, 'visibilitychange', update));

/**
 * Keeps a load fresh while the page is in view and `wanted` holds. The wait starts at each answer,
 * so a slow query is never overtaken by its own repeat.
 */
export function poll<Data>(from: Load<Data>, waitMs: number, wanted = () => true): Load<Data> {
  $effect(() => {
    onVisibilityChange();
    if (from.loading || document.hidden || !wanted()) return;
    const timer = setTimeout(from.reload, waitMs);
    return () => clearTimeout(timer);
  });
  return from;
}
