name: A tunnel
description: Neither end is told, and the signal is weak on the way out.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: tunnel, for: 15s}
expect:
  ana: {outcome: resumed}
