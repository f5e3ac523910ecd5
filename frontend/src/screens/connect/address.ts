/** Reads the address at which a game reaches Rejoin. Snippets and DSNs need its scheme, which cannot be guessed. */
export function readAddress(typed: string): { url?: string; error?: string } {
  const text = typed.trim();
  if (!/^https?:\/\//i.test(text)) {
    const host = text.replace(/^\w*:?\/\//, '') || 'rejoin.example.com';
    return { error: `Start it with https:// or http://, as in https://${host}` };
  }
  if (!URL.canParse(text))
    return { error: 'That is not an address, such as https://rejoin.example.com:7421' };
  const url = new URL(text);
  if (url.href !== `${url.origin}/`) return { error: `Give only the scheme, host and port: ${url.origin}` };
  return { url: url.origin };
}
