// A Colyseus client with the SDK's own reconnection, at its defaults.
// Usage: REJOIN_URL=URL node colyseus/client.js VERSION [plays]
// With "plays" it keeps moving, and prints a line for each move that takes effect.
import { load } from './version.js';

const { Client } = await load('sdk');

const room = await new Client(process.env.REJOIN_URL).joinOrCreate('arena');
console.log('joined', room.sessionId);
room.onDrop((code) => console.log('dropped', code));
room.onReconnect(() => console.log('resumed'));
room.onLeave((code) => console.log('left', code));

if (process.argv.includes('plays')) {
  room.onMessage('moved', () => console.log('REJOIN playing', JSON.stringify({ slot: room.sessionId })));
  room.onLeave(() => console.log('REJOIN gave_up'));
  setInterval(() => room.connection.isOpen && room.send('move'), 250);
}
