name: A replaced client is not told, and resumes
description: Two devices take the slot from each other for as long as both run.
bugs: [silent_takeover]
players: [ana, ben]
steps:
  - {at: 5s, player: ana, fault: second_device}
expect:
  ana: {findings: [takeover_loop]}
