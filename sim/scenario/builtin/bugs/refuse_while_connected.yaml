name: The newcomer is refused
description: The player is locked out until the dead session times out.
bugs: [refuse_while_connected]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: half_open, for: 2s}
expect:
  ana: {outcome: resumed, findings: [rejoin_blocked]}
