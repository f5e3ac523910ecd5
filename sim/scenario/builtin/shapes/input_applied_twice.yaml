name: One input is applied twice
description: Inputs and their acknowledgements are in flight at the cut, so the client sends some again.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: lag, for: 3s, delay: 1s}
  - {at: 7500ms, player: ana, fault: cut, for: 2s}
expect:
  ana: {outcome: resumed}
