name: A renewed token connects but cannot resume
description: The first token is long expired at the cut, so only a renewed one can resume.
policy: {grace: 10s, token_lifetime: 30s, token_renew: 10s}
players: [ana, ben]
steps:
  - {at: 45s, player: ana, fault: cut, for: 2s}
expect:
  ana: {outcome: resumed}
