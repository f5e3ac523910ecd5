name: The match moves far on during the gap
description: The player is away, and can be hit, for a minute of play.
policy: {grace: 70s, while_away: vulnerable}
players: [ana, ben, cleo]
steps:
  - {at: 5s, player: ana, fault: cut, for: 1m}
expect:
  ana: {outcome: resumed}
