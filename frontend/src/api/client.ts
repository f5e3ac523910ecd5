import createClient from 'openapi-fetch';
import { forever } from '../ui/format';
import { access } from './access.svelte';
import { refusal, unanswered } from './errors';
import type { components, paths } from './schema';

export type Schemas = components['schemas'];

export { ApiError } from './errors';

/** Sends a request as the holder of a key. Any answer but success is thrown as an ApiError. */
export async function send(request: Request, key = access.key): Promise<Response> {
  request.headers.set('Authorization', `Bearer ${key}`);
  const response = await fetch(request).catch((error: unknown) => {
    if (request.signal.aborted) throw error;
    if (access.expired) access.lose(access.key);
    throw unanswered();
  });
  if (response.status === 401 && access.me && key === access.key) access.lose(key);
  if (!response.ok) throw await refusal(response);
  return response;
}

/** Parses the API's JSON. A duration of "forever" becomes a number, so that every screen can compare and add it. */
export function parse(text: string): unknown {
  return JSON.parse(text, (name, value: unknown) =>
    value === 'forever' && name.endsWith('_ms') ? forever : value,
  );
}

async function withNumbers(response: Response): Promise<Response> {
  if (!response.headers.get('Content-Type')?.startsWith('application/json')) return response;
  const text = await response.text();
  return new Response(text.includes('"forever"') ? JSON.stringify(parse(text)) : text || null, response);
}

/** The typed API. Its calls throw an ApiError on failure. */
export const api = createClient<paths>({
  Request: class extends Request {
    constructor(path: RequestInfo | URL, init?: RequestInit) {
      super(typeof path === 'string' ? access.url(path) : path, init);
    }
  },
  fetch: (request) => send(request).then(withNumbers),
});

/** The body of a call's answer: `await body(api.GET('/api/v1/me'))`. */
export async function body<Data>(call: Promise<{ data?: Data }>): Promise<Data> {
  return (await call).data as Data;
}

/** Opens a WebSocket on the API. The key rides as a subprotocol, since a browser cannot set headers. */
export function openSocket(path: string): WebSocket {
  return new WebSocket(access.url(path).replace(/^http/, 'ws'), ['rejoin', `key.${access.key}`]);
}
