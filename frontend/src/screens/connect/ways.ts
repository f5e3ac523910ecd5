import { eventSnippets, reportSnippets, sentrySnippets } from './snippets';

/** The ways in. One with a `role` takes a key of that role, and is set up by a Guide. */
export const ways = [
  {
    value: 'tap',
    label: 'Tap',
    brings: 'event',
    about:
      'For testing, with no code: a proxy in front of your real server that watches reconnects and drops players on demand.',
  },
  {
    value: 'events',
    label: 'Server events',
    brings: 'event',
    about:
      'For production, on any transport: your server says what happens to each session, and takes its grace period from here.',
    role: 'server',
    snippets: eventSnippets,
  },
  {
    value: 'report',
    label: 'Report button',
    brings: 'report',
    about:
      'For a shipped game: the client records its last drop, and files it when the player complains or a return is refused.',
    role: 'reporter',
    snippets: reportSnippets,
  },
  {
    value: 'sentry',
    label: 'Sentry SDK',
    brings: 'report',
    about:
      'For an engine that has a Sentry SDK already. Give Rejoin a second client, so that crashes keep going to Sentry.',
    role: 'reporter',
    snippets: sentrySnippets,
  },
  {
    value: 'file',
    label: 'File',
    brings: 'row',
    about:
      "For drops that you have logged already: a server's own log, or reports. In a CSV file, name columns at, player, outcome, reason, gap_ms and grace_ms; any other becomes an attribute.",
  },
] as const;

export type Way = (typeof ways)[number];
