// A boardgame.io client at its defaults. It asserts that a player whose moves count is shown as online.
// Usage: REJOIN_URL=URL REJOIN_MATCH=ID REJOIN_NUMBER=N node client.js
import clients from 'boardgame.io/dist/cjs/client.js';
import multiplayer from 'boardgame.io/dist/cjs/multiplayer.js';
import { game } from './game.js';

const { REJOIN_URL: server, REJOIN_MATCH: matchID, REJOIN_NUMBER: playerID } = process.env;
const client = clients.Client({
  game,
  matchID,
  playerID,
  numPlayers: 5,
  multiplayer: multiplayer.SocketIO({ server }),
  debug: false,
});

let before = [];
const movesWhileOffline = [];
client.subscribe((state) => {
  state?.G.moves.forEach((moves, seat) => {
    if (!(moves > before[seat])) return;
    if (String(seat) === playerID) console.log('REJOIN playing', JSON.stringify({ slot: playerID }));
    // One move may overtake the news of its player's return.
    movesWhileOffline[seat] = client.matchData[seat].isConnected ? 0 : (movesWhileOffline[seat] ?? 0) + 1;
    if (movesWhileOffline[seat] === 4)
      console.log('REJOIN failed {"what": "a player who moves is shown as offline"}');
  });
  before = state?.G.moves ?? [];
});
client.start();
setInterval(() => client.getState()?.isConnected && client.moves.move(), 500);
