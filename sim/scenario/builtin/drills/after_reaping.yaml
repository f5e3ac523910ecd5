name: A return after the old session is reaped
description: The grace period starts only at the timeout, so a silent gap of 35 s still fits in 30 s.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: blackhole, for: 35s}
expect:
  ana: {outcome: resumed}
