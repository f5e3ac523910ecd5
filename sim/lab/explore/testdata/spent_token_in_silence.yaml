name: A spent token arrives while a renewal goes into a silent link
seed: 181
policy: {grace: 12s, token_lifetime: 20s, token_renew: 1s, heartbeat_timeout: 1s, while_away: vulnerable}
players: [ana]
steps:
  - {at: 5.568s, player: ana, fault: suspend, for: 1.3s}
  - {at: 6.018s, player: ana, fault: stale_token}
  - {at: 7.318s, player: ana, fault: half_open, for: 499ms}
  - {at: 8.817s, player: ana, fault: lag, for: 999ms, delay: 1s}
  - {at: 21.817s, player: ana, fault: half_open, for: 999ms}
  - {at: 22.866s, player: ana, fault: lose_reply, for: 550ms}
