name: Another client presents a spent and a forged token
description: Both are refused, and the player notices nothing.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: stale_token}
  - {at: 6s, player: ana, fault: forged_token}
expect:
  ana: {outcome: no_drop, findings: [token_rejected]}
