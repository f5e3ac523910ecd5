name: colyseus
about: a Colyseus server that runs with DEBUG=colyseus:*
note: Colyseus logs neither a refused resume nor the end of a grace period. Its drop-in room reports both.
prefix: '(?:\S+Z colyseus:matchmaking )?'
printed: '\S+Z '
reasons:
  left: '^(4000|1000)$'
  server_restarted: '^4001$'
  connection_lost: '^(1001|1005|1006|4010)$'
  with_error: '^4002$'
  failed_to_reconnect: '^4003$'
rules:
  # The sessionId survives a resume, so it is the player.
  - match: "^reserving seat on '[^']*' - sessionId: '(?P<player>[^']+)', roomId: '(?P<match>[^']+)'"
  - match: "^consuming seat reservation, sessionId: '(?P<player>[^']+)' \\(roomId: (?P<match>[^)]+)\\)"
    step: joined
    resumes: true
  - match: "^attempting to reconnect client with a stale previous connection - sessionId: '(?P<player>[^']+)', roomId: '(?P<match>[^']+)'"
    step: attempted
  - match: "^onDrop, sessionId: '(?P<player>[^']+)' \\(close code: (?P<reason>\\w+), roomId: (?P<match>[^)]+)\\)"
    step: held
  - match: "^onLeave, sessionId: '(?P<player>[^']+)' \\(close code: (?P<reason>\\w+), roomId: (?P<match>[^)]+)\\)"
    step: closed
samples:
  - line: "2027-01-02T10:00:00.000Z colyseus:matchmaking reserving seat on 'arena' - sessionId: 'aB3', roomId: 'r1', processId: 'p1'"
  - line: "2027-01-02T10:00:00.020Z colyseus:matchmaking consuming seat reservation, sessionId: 'aB3' (roomId: r1)"
    gives: {at: "2027-01-02T10:00:00.020Z", step: joined, player: aB3, match: r1}
  - line: "2027-01-02T10:01:00.000Z colyseus:matchmaking attempting to reconnect client with a stale previous connection - sessionId: 'aB3', roomId: 'r1'"
    gives: {step: attempted, player: aB3}
  - line: "2027-01-02T10:01:08.000Z colyseus:matchmaking onDrop, sessionId: 'aB3' (close code: 1006, roomId: r1)"
    gives: {step: held, player: aB3, reason: connection_lost}
  - line: "2027-01-02T10:01:08.001Z colyseus:matchmaking consuming seat reservation, sessionId: 'aB3' (roomId: r1)"
    gives: {step: accepted, player: aB3}
  - line: "2027-01-02T10:05:00.000Z colyseus:matchmaking onLeave, sessionId: 'aB3' (close code: 4000, roomId: r1)"
    gives: {step: closed, reason: left}
  # A room with no onDrop may allow a reconnection in onLeave.
  - line: "2027-01-02T10:06:00.000Z colyseus:matchmaking onLeave, sessionId: 'cD4' (close code: 1006, roomId: r1)"
    gives: {step: closed, reason: connection_lost}
  - line: "2027-01-02T10:06:00.001Z colyseus:matchmaking reserving seat on 'arena' - sessionId: 'cD4', roomId: 'r1', processId: 'p1'"
  - line: "2027-01-02T10:06:02.000Z colyseus:matchmaking consuming seat reservation, sessionId: 'cD4' (roomId: r1)"
    gives: {step: accepted, player: cD4}
