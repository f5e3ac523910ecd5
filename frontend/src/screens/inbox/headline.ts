import type { Schemas } from '../../api/client';
import { reportHref } from '../../shell/route.svelte';
import { formatName } from '../../ui/format';

/** How a report heads an Entry: by its gravest finding, or failing that by what its sender wrote. */
export function headline({ id = '', findings: [gravest], message, outcome }: Schemas['Report']) {
  const href = reportHref(id);
  if (gravest) return { href, state: gravest.class, title: formatName(gravest.name) };
  if (message) return { href, state: undefined, title: message };
  return { href, state: outcome, title: outcome === 'resumed' ? 'Clean reconnect' : 'No finding' };
}
