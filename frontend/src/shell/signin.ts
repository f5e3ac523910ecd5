import { access } from '../api/access.svelte';
import { type Schemas, send } from '../api/client';
import { route } from './route.svelte';

async function ask<Answer>(method: string, path: string, key: string): Promise<Answer> {
  const response = await send(new Request(access.url(path), { method }), key);
  return (await response.json()) as Answer;
}

/** Signs in with a key, or with a whole sign-in link. */
export async function signIn(keyOrLink: string): Promise<void> {
  const key = keyOrLink.trim().replace(/^.*#key=([^&]*).*$/, '$1');
  if (!/^[\x21-\x7e]+$/.test(key))
    throw new Error('That is not a key. Paste the key or the whole sign-in link.');
  access.admit(key, await ask<Schemas['Identity']>('GET', '/api/v1/me', key));
}

/** Whether the address is a sign-in link rather than a view. */
export function isSignInLink(): boolean {
  return /^#(key|code)=/.test(location.hash);
}

/** Signs in with what the window, the link or an earlier visit provides, if anything. */
export async function boot(): Promise<void> {
  const link = new URLSearchParams(isSignInLink() ? location.hash.slice(1) : '');
  // The secret leaves the address bar and the history before anything can fail.
  if (isSignInLink()) route.go('#/', { replace: true });

  const host = (await (await send(new Request('boot.json'))).json()) as { api: string; key: string };
  access.origin = host.api;

  const code = link.get('code');
  const exchanged = code ? await ask<{ key: string }>('POST', '/api/v1/sign-in', code) : undefined;
  const key = host.key || exchanged?.key || link.get('key') || access.remembered;
  if (key) await signIn(key);
}
