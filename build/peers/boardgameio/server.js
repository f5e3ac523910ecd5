// A boardgame.io server at its defaults.
// Usage: PORT=N node server.js [fixed]
// Unfixed, the close of a player's old socket marks them offline, though they are back on a new one.
import server from 'boardgame.io/dist/cjs/server.js';
import { game } from './game.js';

class OneSocketEach extends server.SocketIO {
  addClient(client, game) {
    super.addClient(client, game);
    for (const [id, old] of this.clientInfo) {
      if (old !== client && old.matchID === client.matchID && old.playerID === client.playerID) {
        this.removeClient(id);
        old.socket.conn.close();
      }
    }
  }
}

const transport = process.argv.includes('fixed') ? new OneSocketEach() : new server.SocketIO();
await server
  .Server({ games: [game], transport, origins: [server.Origins.LOCALHOST] })
  .run({ port: { host: '127.0.0.1', port: Number(process.env.PORT) } });
