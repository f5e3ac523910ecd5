name: The last input is applied again at a resume
description: What the player did last before the drop happens twice.
bugs: [repeat_last_input]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut, for: 2s}
expect:
  ana: {outcome: resumed, findings: [messages_doubled]}
