name: The held state is an old save
description: The player loses the last second or two before the drop.
bugs: [restore_last_save]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 2s}
expect:
  ana: {outcome: resumed, findings: [stale_restore]}
