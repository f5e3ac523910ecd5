import type { Attachment } from 'svelte/attachments';
import { on } from 'svelte/events';

/** Calls `act` when a key is pressed by itself outside any field or dialog. It gives the way to stop. */
export function onShortcut(key: string, act: () => void): () => void {
  return on(window, 'keydown', (event) => {
    if (event.key !== key || event.ctrlKey || event.metaKey || event.altKey) return;
    if ((event.target as Element).closest('input:not([type=radio]), textarea, select, dialog')) return;
    event.preventDefault();
    act();
  });
}

/** Gives an element the focus on "/". */
export const focusOnSlash: Attachment<HTMLElement> = (element) => onShortcut('/', () => element.focus());
