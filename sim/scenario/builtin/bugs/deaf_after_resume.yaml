name: The inputs of a resumed session are never read
description: The player is back and can see the game, and nothing that they do takes effect.
bugs: [deaf_after_resume]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 2s}
expect:
  ana: {outcome: stuck, findings: [frozen_after_resume]}
