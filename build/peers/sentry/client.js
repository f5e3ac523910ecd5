// Sends an event and a player's feedback with the unmodified Sentry SDK.
// Usage: node sentry/client.js DSN
import * as Sentry from '@sentry/node';

Sentry.init({ dsn: process.argv[2], release: '1.4.2' });
Sentry.setUser({ id: 42 });
Sentry.startSession();
const at = Date.now();

Sentry.captureMessage('Locked out', {
  tags: { connection: 'cellular' },
  contexts: {
    reconnect: {
      // As text, because the SDK flattens deeper objects to "[Object]".
      timeline: JSON.stringify([
        { at: at - 41_000, step: 'dropped', state: { bag: ['bow'] } },
        { at, step: 'refused', reason: 'grace_expired' },
      ]),
    },
  },
});

const map = 'x'.repeat(40_000); // large enough for the SDK to gzip
const timeline = [
  { at, step: 'held', state: { score: 3, map } },
  { at, step: 'accepted' },
  { at, step: 'restored', state: { score: 3, map }, live_state: { score: 4, map } },
];
Sentry.captureFeedback(
  { message: 'My sword is gone' },
  { attachments: [{ filename: 'reconnect.json', data: JSON.stringify({ timeline }) }] },
);

Sentry.endSession();
await Sentry.close();
