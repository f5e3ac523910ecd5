import { access } from '../api/access.svelte';
import { type Schemas, send } from '../api/client';
import { ApiError } from '../api/errors';
import { toastError } from '../ui/toast.svelte';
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

/** A link that has yet to be answered. It waits here while Rejoin is down. */
let link: URLSearchParams | undefined;

/** Signs in with what the window, the link or an earlier visit provides, if anything. */
export async function boot(): Promise<void> {
  if (isSignInLink()) {
    link = new URLSearchParams(location.hash.slice(1));
    // The secret leaves the address bar and the history before anything can fail.
    route.go('#/', { replace: true });
  }
  const host = (await (await send(new Request('boot.json'))).json()) as { api: string; key: string };
  access.origin = host.api;
  if (host.key) return signIn(host.key);

  const refusal = link && (await refusalOf(followLink(link)));
  const admitted = link && !refusal;
  link = undefined;
  if (admitted) return;

  const earlier = access.key || access.remembered;
  if (earlier && (await refusalOf(signIn(earlier)))) access.lose(earlier);
  if (!refusal) return;
  const problem = `That sign-in link does not work. ${refusal.message.replace(/\.?$/, '.')}`;
  if (access.me) toastError(new Error(`${problem} You are still signed in as ${access.me.name}.`));
  else access.whyOut = problem;
}

async function followLink(link: URLSearchParams): Promise<void> {
  const code = link.get('code');
  const exchanged = code ? await ask<{ key: string }>('POST', '/api/v1/sign-in', code) : undefined;
  await signIn(exchanged?.key ?? link.get('key') ?? '');
}

/** Gives the error that says a key is no good. A failure of Rejoin itself is thrown on. */
async function refusalOf(attempt: Promise<void>): Promise<Error | undefined> {
  try {
    await attempt;
    return undefined;
  } catch (error) {
    if (error instanceof ApiError && error.status !== 401 && error.status !== 403) throw error;
    return error as Error;
  }
}
