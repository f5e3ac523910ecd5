// The Colyseus server that build/compare measures. Usage is as for server.js,
// without the grace period.
import { obey } from '../commands.js';
import { load } from './version.js';

const { Room, Server } = await load('core');
const { schema } = await load('schema');
const { WebSocketTransport } = await load('ws-transport');

const State = schema({ missed: ['string'] });
const rooms = [];

class Arena extends Room {
  onCreate() {
    this.state = new State();
    rooms.push(this);
  }

  onDrop(client) {
    this.allowReconnection(client, 300).catch(() => {});
  }

  // Colyseus replays no messages, so what a returning player must see goes in the state.
  publish(event) {
    if (this.clients.length > 0) this.broadcast(0, event);
    else this.state.missed.push(event);
  }
}

const transport = new WebSocketTransport({ pingInterval: 0 });
const server = new Server({ transport, greet: false });
server.define('arena', Arena);
await server.listen(0, '127.0.0.1');
await obey(transport.server, (room, event) => rooms[room].publish(event));
