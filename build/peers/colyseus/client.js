// A Colyseus client with the SDK's own reconnection, at its defaults.
// Usage: REJOIN_URL=URL node colyseus/client.js VERSION
import { load } from './version.js';

const { Client } = await load('sdk');

const room = await new Client(process.env.REJOIN_URL).joinOrCreate('arena');
console.log('joined', room.sessionId);
room.onDrop((code) => console.log('dropped', code));
room.onReconnect(() => console.log('resumed'));
room.onLeave((code) => console.log('left', code));
