name: A second cut during the restore
description: The client has its new token, but the server never hears so.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: cut_during_restore, for: 2s}
expect:
  ana: {outcome: resumed}
