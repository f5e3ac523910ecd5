name: The resume reaches a process that does not have the slot
description: The player is refused while their slot is held.
bugs: [miss_held_slot]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 2s}
expect:
  ana: {outcome: refused, findings: [refused_while_held]}
