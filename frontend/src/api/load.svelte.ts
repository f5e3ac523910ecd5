export interface Load<Data> {
  /** The latest answer. It stays while a newer one is on its way, and may be replaced by hand. */
  data: Data | undefined;
  readonly error: Error | undefined;
  readonly loading: boolean;
  readonly reload: () => void;
}

/**
 * Fetches now, and again whenever state that `fetcher` reads before its first await changes.
 * A fetch that is overtaken, or whose component is gone, is aborted and its answer ignored.
 */
export function load<Data>(fetcher: (signal: AbortSignal) => Promise<Data>): Load<Data> {
  let data = $state.raw<Data>();
  let error = $state.raw<Error>();
  let loading = $state(true);
  let round = $state.raw({ fetcher });

  $effect(() => {
    const controller = new AbortController();
    const settle = (answer?: Data, failure?: Error) => {
      if (controller.signal.aborted) return;
      if (!failure) data = answer;
      error = failure;
      loading = false;
    };
    loading = true;
    round.fetcher(controller.signal).then(settle, (failure: unknown) => settle(undefined, failure as Error));
    return () => controller.abort();
  });

  return {
    get data() {
      return data;
    },
    set data(replacement) {
      data = replacement;
    },
    get error() {
      return error;
    },
    get loading() {
      return loading;
    },
    reload: () => (round = { fetcher }),
  };
}
