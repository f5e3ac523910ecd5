name: Clean-up of the old socket kills the new
description: The old socket's close arrives after the resume, and must affect nothing.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: late_close, for: 1s}
expect:
  ana: {outcome: resumed}
