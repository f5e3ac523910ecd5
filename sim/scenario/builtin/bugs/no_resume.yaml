name: A returning player is a new player
description: The slot was there, and the player starts from nothing.
bugs: [no_resume]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 2s}
expect:
  ana: {outcome: started_over, findings: [no_recovery]}
