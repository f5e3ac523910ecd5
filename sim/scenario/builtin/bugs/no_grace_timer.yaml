name: The grace timer never starts
description: The slot of an absent player is kept long past the grace period.
bugs: [no_grace_timer]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 40s}
expect:
  ana: {findings: [slot_leaked]}
