name: The link falls silent with a resume in flight
seed: 92317
policy: {grace: 12s, token_lifetime: 5m, token_renew: 1m, heartbeat_timeout: 1s, while_away: vulnerable}
players: [ana, ben]
steps:
  - {at: 4.797s, player: ana, fault: kick}
  - {at: 16.796s, player: ana, fault: late_close, for: 12s}
  - {at: 29.096s, player: ana, fault: late_close, for: 300ms}
  - {at: 29.096s, player: ben, fault: lag, for: 950ms, delay: 1s}
  - {at: 30.046s, fault: blackhole, for: 13.3s}
