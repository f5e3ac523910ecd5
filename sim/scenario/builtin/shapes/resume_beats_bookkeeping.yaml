name: The resume beats the server's own bookkeeping
description: The player is back within a moment of the cut.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 10ms}
expect:
  ana: {outcome: resumed}
