name: The player is in one index twice
description: After a resume the player has one session, and so gets one copy of each broadcast.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: half_open, for: 5s}
expect:
  ana: {outcome: resumed}
