name: Inputs just after a resume are discarded
description: What the player does first on their return never happens.
bugs: [lose_early_inputs]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 2s}
expect:
  ana: {outcome: resumed, findings: [messages_lost]}
