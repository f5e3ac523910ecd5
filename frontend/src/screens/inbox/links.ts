import { route } from '../../shell/route.svelte';
import { sources } from '../../shell/sources.svelte';

export const issueHref = (id: string) => route.href(`/issues/${encodeURIComponent(id)}`);

/** The address of the reports that match a search. */
export const reportsHref = (q: string) => route.href('/inbox', { view: 'reports', q });

const lastView = () => `rejoin.inbox.${sources.name}`;

/** Notes the view that is showing, with its search and page, as the one to come back to. */
export const rememberInbox = () => sessionStorage.setItem(lastView(), route.with({}));

/** The address of the Inbox as this tab last showed it. */
export const inboxHref = (otherwise = route.href('/inbox')) =>
  sessionStorage.getItem(lastView()) ?? otherwise;
