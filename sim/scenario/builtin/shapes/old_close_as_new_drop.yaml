name: The client takes an old socket's close for a new drop
description: The app wakes with a close waiting on its old socket, and must resume once.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: suspend, for: 10s}
expect:
  ana: {outcome: resumed}
