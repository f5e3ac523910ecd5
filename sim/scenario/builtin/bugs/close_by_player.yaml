name: A close looks the session up by player
description: The old socket's late close ends the new session.
bugs: [close_by_player]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: late_close, for: 2s}
expect:
  ana: {outcome: resumed, findings: [live_session_killed]}
