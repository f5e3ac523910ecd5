name: The replay buffer overflows in silence
description: More happens while the player is away than a restore lists, and the state must still be right.
policy: {grace: 2m}
players: [ana]
steps:
  - {at: 5s, player: ana, fault: cut, for: 100s}
expect:
  ana: {outcome: resumed}
