import type { Environment } from 'vitest/environments';

/** Compiles unit tests as for a browser, since Svelte runs no effects on a server. They need no DOM. */
export default {
  name: 'runes',
  viteEnvironment: 'client',
  setup: () => ({ teardown: () => undefined }),
} satisfies Environment;
