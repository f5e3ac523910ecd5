name: Everyone retries at the same instant
description: A crash drops the whole match at once, and the attempts must spread out.
players: [ana, ben, cleo, dev, elif, finn]
steps:
  - {at: 5s, fault: crash, for: 5s}
expect:
  ana: {outcome: refused, reason: server_restarted}
  finn: {outcome: refused, reason: server_restarted}
