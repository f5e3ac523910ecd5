name: The retry loop never gives up or says so
description: The network stays down for longer than the client keeps trying.
players: [ana]
steps:
  - {at: 5s, player: ana, fault: cut, for: 11m}
expect:
  ana: {outcome: never_returned, reason: grace_expired}
