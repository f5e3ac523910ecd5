name: The client hears nothing, and is still heard
description: It gives the link up first, with inputs that it never saw confirmed.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: one_way, for: 12s, direction: down}
expect:
  ana: {outcome: resumed, kept: [delivered]}
