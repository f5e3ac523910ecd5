/** Copies text. Call it straight from a click: browsers refuse otherwise. */
export async function copyText(text: string): Promise<void> {
  if (window.isSecureContext) return navigator.clipboard.writeText(text);

  // A plain-HTTP page on the local network has no navigator.clipboard.
  const opener = document.activeElement as HTMLElement | null;
  const holder = Object.assign(document.createElement('textarea'), {
    value: text,
    className: 'visually-hidden',
  });
  (document.querySelector('dialog[open]') ?? document.body).append(holder);
  holder.select();
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- the only way that such a page has
  const copied = document.execCommand('copy');
  holder.remove();
  opener?.focus();
  if (!copied) throw new Error('The browser refused to copy. Select the text and copy it by hand.');
}
