name: A cursor from an earlier stream is accepted
description: After a crash a new match has the same name, and must refuse the tokens of the old one.
players: [ana, ben]
steps:
  - {at: 5s, fault: crash, for: 2s}
expect:
  ana: {outcome: refused, reason: server_restarted, findings: [server_failure]}
  ben: {outcome: refused, reason: server_restarted, findings: [server_failure]}
