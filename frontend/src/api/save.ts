import { access } from './access.svelte';
import { send } from './client';

/** Saves text, or a Blob of it, as a file: a download in a browser, a native dialog in the desktop window. */
export async function saveFile(name: string, content: string | Blob): Promise<void> {
  const file = new Blob([content], { type: 'application/octet-stream' });
  if (access.inWindow) {
    // The window ignores download links, and a Blob as a request body would crash it.
    const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(await file.arrayBuffer());
    await send(new Request(`save?name=${encodeURIComponent(name)}`, { method: 'POST', body: text }));
    return;
  }
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
