name: The grace timer outlives the resume
description: The player resumes and plays on past the end of the first grace period.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 5s}
expect:
  ana: {outcome: resumed}
