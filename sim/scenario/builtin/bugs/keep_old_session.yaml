name: The old session is kept
description: It lives until its timeout, as a ghost beside the resumed player.
bugs: [keep_old_session]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: half_open, for: 2s}
expect:
  ana: {outcome: resumed, findings: [duplicate_session]}
