name: Changes while away are applied twice
description: Rewards paid during the gap count double.
bugs: [replay_twice]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 10s}
expect:
  ana: {outcome: resumed, findings: [state_mismatch]}
