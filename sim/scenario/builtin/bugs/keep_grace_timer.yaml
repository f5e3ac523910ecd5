name: A resume does not cancel the grace timer
description: The slot is released under a player who is back and playing.
bugs: [keep_grace_timer]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 2s}
expect:
  ana: {findings: [slot_released_early]}
