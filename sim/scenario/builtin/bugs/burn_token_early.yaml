name: The old token dies too soon
description: The reply with its successor is lost, and the player holds nothing that works.
bugs: [burn_token_early]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: lose_reply, for: 2s}
expect:
  ana: {outcome: refused, reason: token_used, findings: [token_burned]}
