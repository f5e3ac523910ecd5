name: The restore is too large to arrive in time
description: Each resume is accepted, and the client gives up before it has caught up.
bugs: [oversized_restore]
players: [ana, ben]
match_length: 25s
steps:
  - {at: 5s, player: ana, fault: cut, for: 2s}
expect:
  ana: {findings: [restore_unfinished]}
