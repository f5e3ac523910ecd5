name: The match ends during the gap
description: The returning player is told so.
match_length: 10s
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 10s}
expect:
  ana: {outcome: refused, reason: match_ended}
