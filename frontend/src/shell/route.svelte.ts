/** Query parameters. An empty or undefined one is left out of the address. */
type Params = Record<string, string | number | undefined>;

function address(path: string, params: Params): string {
  const given = Object.entries(params).filter(([, value]) => value !== undefined && value !== '');
  const query = new URLSearchParams(given.map(([name, value]) => [name, String(value)])).toString();
  return query ? `#${path}?${query}` : `#${path}`;
}

function decoded(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    return segment;
  }
}

/** The view that is showing. It lives in the fragment, as the desktop window serves only real files. */
class Route {
  #hash = $state(location.hash);
  #parts = $derived(/^#?([^?]*)\??(.*)$/.exec(this.#hash) ?? []);
  #path = $derived(this.#parts[1] ?? '');
  #query = $derived(new URLSearchParams(this.#parts[2]));
  #source = $derived(this.param('source'));

  /** `#/reports/42` gives ["reports", "42"]. */
  readonly segments = $derived(this.#path.split('/').filter(Boolean).map(decoded));

  constructor() {
    addEventListener('hashchange', () => (this.#hash = location.hash));
  }

  /** A query parameter, or "". Read it through $derived to react to that parameter alone. */
  param(name: string): string {
    return this.#query.get(name) ?? '';
  }

  /** The address of another view of the same source: `route.href('/inbox', { q })`. */
  href(path: string, params: Params = {}): string {
    return address(path, { source: this.#source, ...params });
  }

  /** The address of this view with some parameters changed. */
  with(params: Params): string {
    return address(this.#path, { ...Object.fromEntries(this.#query), ...params });
  }

  go(href: string, { replace = false } = {}) {
    history[replace ? 'replaceState' : 'pushState'](null, '', href);
    this.#hash = location.hash;
  }

  /** Changes parameters of this view without adding to the history. */
  set(params: Params) {
    this.go(this.with(params), { replace: true });
  }
}

export const route = new Route();

/** The address of a report's page. */
export const reportHref = (id: string) => route.href(`/reports/${encodeURIComponent(id)}`);
