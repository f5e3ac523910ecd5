name: A move from Wi-Fi to cellular
description: The player is back from a new address before the server has noticed.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: wifi_to_cellular, for: 2s}
expect:
  ana: {outcome: resumed}
