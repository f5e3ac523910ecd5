name: An expired token is refused at the instant of a kick
policy: {token_lifetime: 5s}
steps:
  - {at: 11s, player: ana, fault: stale_token}
  - {at: 11s, player: ana, fault: kick}
