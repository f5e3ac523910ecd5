// A Colyseus room that allows reconnection the way its manual shows.
// Usage: node --experimental-websocket colyseus/server.js VERSION GRACE_MS. Listens on PORT, and prints its address.
// Before Node 22, the flag supplies the global WebSocket without which every resume throws.
import { load } from './version.js';

const { Room, Server } = await load('core');
const { schema, t } = await load('schema');
const { WebSocketTransport } = await load('ws-transport');

const graceSeconds = Number(process.argv[3]) / 1000;
const State = schema({ tick: t?.number?.() ?? 'number' }); // 0.18 has builders, 0.17 names

class Arena extends Room {
  onCreate() {
    this.state = new State({ tick: 0 });
    this.clock.setInterval(() => this.state.tick++, 250);
    this.onMessage('move', (client) => client.send('moved'));
  }

  onDrop(client) {
    console.error('holding', client.sessionId);
    this.allowReconnection(client, graceSeconds).catch(() => {});
  }
}

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false });
server.define('arena', Arena);
await server.listen(Number(process.env.PORT ?? 0), '127.0.0.1');
console.log(`http://127.0.0.1:${transport.server.address().port}`);
