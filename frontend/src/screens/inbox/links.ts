import { route } from '../../shell/route.svelte';

export const issueHref = (id: string) => route.href(`/issues/${encodeURIComponent(id)}`);

/** The address of the reports that match a search. */
export const reportsHref = (q: string) => route.href('/inbox', { view: 'reports', q });
