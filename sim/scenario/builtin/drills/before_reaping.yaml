name: A return before the old session is reaped
description: The player is back 2 s before the heartbeat timeout would have ended the old session.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: half_open, for: 5s}
expect:
  ana: {outcome: resumed}
