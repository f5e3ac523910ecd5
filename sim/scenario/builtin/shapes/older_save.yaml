name: The player returns from an older save
description: After an unclean drop the player gets the state of the last tick, not of the last save.
players: [ana, ben]
steps:
  - {at: 9s, player: ana, fault: half_open, for: 12s}
expect:
  ana: {outcome: resumed}
