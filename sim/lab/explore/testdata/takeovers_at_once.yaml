name: Two takeovers and a drop at one instant
seed: 2935
policy: {grace: 1s, token_lifetime: 20s, token_renew: 1s, heartbeat_timeout: 1s, while_away: shielded}
players: [ana, ben]
steps:
  - {at: 168ms, player: ana, fault: second_device}
  - {at: 168ms, player: ben, fault: suspend, for: 2s}
  - {at: 168ms, player: ana, fault: second_device}
  - {at: 168ms, player: ana, fault: late_close, for: 1s}
  - {at: 1.118s, player: ana, fault: stale_token}
  - {at: 3.118s, player: ana, fault: lose_reply, for: 499ms}
