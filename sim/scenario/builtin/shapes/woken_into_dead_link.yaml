name: A woken client writes into a dead link
description: The app sleeps past the timeout, and what it does on waking must arrive after the resume.
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: suspend, for: 15s}
expect:
  ana: {outcome: resumed}
