name: The reply to a resume is lost
description: The client never saw its new token, so the old one must still work.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: lose_reply, for: 1s}
expect:
  ana: {outcome: resumed}
