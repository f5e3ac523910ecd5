name: A kick while the player is away
description: The token is sound, and must not get the player back in.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 5s}
  - {at: 7s, player: ana, fault: kick}
expect:
  ana: {outcome: refused, reason: kicked, findings: [removed_by_logic]}
