// A boardgame.io game in which everyone may move at any time.
import core from 'boardgame.io/dist/cjs/core.js';

export const game = {
  name: 'tally',
  setup: () => ({ moves: [0, 0, 0, 0, 0] }),
  turn: { activePlayers: core.ActivePlayers.ALL },
  moves: {
    move: {
      move: ({ G, playerID }) => void G.moves[playerID]++,
      client: false, // so that the client sees a move only once the server has applied it
      ignoreStaleStateID: true,
      undoable: false,
    },
  },
  disableUndo: true,
};
