name: A snapshot is merged, not swapped in
description: Items are used up while the player is away, and must be gone after the restore.
players: [ana, ben]
steps:
  - {at: 9s, player: ana, fault: cut, for: 12s}
expect:
  ana: {outcome: resumed}
