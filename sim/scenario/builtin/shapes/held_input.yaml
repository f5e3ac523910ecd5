name: The last input keeps driving the avatar
description: The player drops with a direction held, and must stand still while away.
players: [ana, ben]
steps:
  - {at: 1s, player: ana, fault: cut, for: 4s}
expect:
  ana: {outcome: resumed}
