name: Lag outlasts the heartbeat timeout, so no restore can finish
policy: {token_lifetime: 20s, heartbeat_timeout: 3s}
steps:
  - {at: 4s, player: ana, fault: lag, for: 20s, delay: 3s}
