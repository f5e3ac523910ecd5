name: Drops mid-action, spanning the grace period
description: Five players drop while moving and shooting, and return from well inside 30 s to well past it.
players: [ana, ben, cleo, dev, elif]
steps:
  - {at: 5s, player: ana, fault: cut, for: 1s}
  - {at: 5s, player: ben, fault: cut, for: 15s}
  - {at: 5s, player: cleo, fault: cut, for: 29500ms}
  - {at: 5s, player: dev, fault: cut, for: 30500ms}
  - {at: 5s, player: elif, fault: cut, for: 45s}
expect:
  ana: {outcome: resumed}
  ben: {outcome: resumed}
  cleo: {outcome: resumed}
  dev: {outcome: refused, reason: grace_expired, findings: [grace_expired]}
  elif: {outcome: refused, reason: grace_expired, findings: [grace_expired]}
