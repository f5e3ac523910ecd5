import { untrack } from 'svelte';
import { ApiError } from './errors';

export interface Load<Data> {
  /** The latest answer for what is selected now. It stays through a refresh, and may be replaced by hand. */
  data: Data | undefined;
  readonly error: Error | undefined;
  readonly loading: boolean;
  readonly reload: () => void;
}

interface Options {
  /** Keeps the last answer until the next one comes or fails, as a search that follows typing needs. */
  keep?: boolean;
}

const retryAfterMs = 2000;

/**
 * Fetches now, and afresh whenever state that `fetcher` reads before its first await changes.
 * A fetch that is overtaken, or whose component is gone, is aborted and its answer ignored.
 * While Rejoin does not answer, it tries again by itself.
 */
export function load<Data>(
  fetcher: (signal: AbortSignal) => Promise<Data>,
  { keep = false }: Options = {},
): Load<Data> {
  let data = $state.raw<Data>();
  let error = $state.raw<Error>();
  let loading = $state(true);

  /** Undefined while the component is not mounted. */
  let request: AbortController | undefined;
  /** Whether `data` answers an earlier selection. */
  let outdated = false;

  function start() {
    request?.abort();
    request = new AbortController();
    const { signal } = request;
    fetcher(signal).then(
      (answer) => {
        if (!signal.aborted) [data, error, loading, outdated] = [answer, undefined, false, false];
      },
      (failure: unknown) => {
        if (!signal.aborted) fail(failure as Error, signal);
      },
    );
  }

  function fail(failure: Error, signal: AbortSignal) {
    [error, loading] = [failure, false];
    const refusal = failure instanceof ApiError ? failure : undefined;
    if (outdated || refusal?.status === 404) data = undefined;
    if (!refusal?.temporary) return;
    const timer = setTimeout(start, retryAfterMs);
    signal.addEventListener('abort', () => clearTimeout(timer));
  }

  $effect(() => {
    if (!keep) data = undefined;
    [error, loading, outdated] = [undefined, true, true];
    start();
    return () => {
      request?.abort();
      request = undefined;
    };
  });

  return {
    get data() {
      return data;
    },
    set data(replacement) {
      [data, outdated] = [replacement, false];
      // An answer that is on its way may be older than the replacement.
      if (request && loading) untrack(start);
    },
    get error() {
      return error;
    },
    get loading() {
      return loading;
    },
    reload() {
      if (!request) return;
      loading = true;
      untrack(start);
    },
  };
}
