name: rejoin
about: Rejoin's own events as JSON Lines, and printed REJOIN lines among any others
events: true
samples:
  - line: '{"at": "2027-01-02T10:00:00Z", "step": "joined", "player": "ana", "match": "m1", "session": "s1"}'
    gives: {at: "2027-01-02T10:00:00Z", step: joined, player: ana, match: m1, session: s1}
  - line: '2027-01-02 10:00:09.250 INFO com.example.Arena: REJOIN held {"session": "s1", "reason": "timeout"}'
    gives: {at: "2027-01-02T10:00:09.250Z", step: held, player: ana, match: m1, reason: timeout}
  - line: '{"level": 30, "time": 1798884012000, "msg": "REJOIN accepted {\"player\": \"ana\", \"session\": \"s2\"}"}'
    gives: {at: "2027-01-02T10:00:12Z", step: accepted, player: ana, session: s2}
  - line: '2027-01-02 10:00:13 INFO <bo> REJOIN closed {"player": "ana", "reason": "kicked"}'
  - line: '2027-01-02 10:00:14 INFO [chat] bo: REJOIN closed {"player": "ana", "reason": "kicked"}'
  - line: '2027-01-02 10:00:15 INFO bo: REJOIN closed {"player": "ana", "reason": "kicked"}'
