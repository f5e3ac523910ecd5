name: The match ends between a resume and its synced
seed: 9528
policy: {grace: 12s, token_lifetime: 20s, token_renew: 4s, heartbeat_timeout: 1s, while_away: shielded}
players: [ana, ben, cleo]
match_length: 29.775s
steps:
  - {at: 2.524s, player: ana, fault: blackhole, for: 1.3s}
  - {at: 16.774s, fault: lag, for: 12.999s, delay: 1s, jitter: 1s}
