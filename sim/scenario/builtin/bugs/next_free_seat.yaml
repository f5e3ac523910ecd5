name: A returning player gets the next free seat
description: They come back as someone else.
bugs: [next_free_seat]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 2s}
expect:
  ana: {findings: [wrong_slot]}
