name: Two devices evict each other for ever
description: The first device is told that it was replaced, and must not retry.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: second_device}
expect:
  ana: {outcome: resumed}
