name: A dead socket locks its owner out
description: The server still counts the old socket, and must let the resume take over at once.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: half_open, for: 1s}
expect:
  ana: {outcome: resumed}
