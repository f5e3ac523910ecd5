name: A returning player stays shielded
description: No state shows it, but the game's own assertion does.
bugs: [keep_shield]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 2s}
expect:
  ana: {findings: [game_assertion]}
