name: Changes while away are skipped
description: Rewards paid during the gap are missing from the restore.
bugs: [restore_held_state]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 10s}
expect:
  ana: {outcome: resumed, findings: [stale_restore]}
