name: A token expires during the gap
description: The slot is still held, and the player cannot claim it.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: expired_token, for: 5s}
expect:
  ana: {outcome: refused, reason: token_expired, findings: [token_too_short]}
