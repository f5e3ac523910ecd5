name: A replaced socket starts a hold when it closes
description: The grace period runs out under a player who is connected.
bugs: [hold_on_old_close]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: late_close, for: 2s}
expect:
  ana: {findings: [held_while_connected, slot_released_early]}
