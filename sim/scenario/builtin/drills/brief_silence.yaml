name: Silence that heals is no drop
description: Nothing gets through for 3 s, and the same session carries on.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: blackhole, for: 3s}
expect:
  ana: {outcome: no_drop}
