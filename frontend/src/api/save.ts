import { access } from './access.svelte';
import { send } from './client';

/** Saves text as a file: a download in a browser, a native dialog in the desktop window. */
export async function saveFile(name: string, text: string): Promise<void> {
  if (access.inWindow) {
    // The window ignores download links, and a Blob as a request body would crash it.
    await send(new Request(`save?name=${encodeURIComponent(name)}`, { method: 'POST', body: text }));
    return;
  }
  const href = URL.createObjectURL(new Blob([text], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
