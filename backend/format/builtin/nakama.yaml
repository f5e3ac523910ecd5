name: nakama
about: a Nakama server
note: Nakama logs the end of a session only at the level DEBUG (--logger.level DEBUG), and never names a match.
reasons:
  timeout: 'i/o timeout'
  kicked: '^server-side session disconnect'
  connection_lost: 'connection reset|broken pipe|close 1006|unexpected EOF'
rules:
  - match: '^New WebSocket session connected$'
    fields: {player: uid, session: sid}
    step: joined
  - match: '^Closed client connection$'
    fields: {player: uid, session: sid, reason: reason}
    step: closed
    reason: left
samples:
  - line: '{"level":"info","ts":"2027-01-02T10:00:00.000Z","caller":"server/session_ws.go:81","msg":"New WebSocket session connected","uid":"u-1","sid":"s-1","format":0}'
    gives: {at: "2027-01-02T10:00:00Z", step: returned, player: u-1, session: s-1}
  - line: '{"level":"debug","ts":"2027-01-02T11:01:00.000+0100","msg":"Closed client connection","uid":"u-1","sid":"s-1","reason":"read tcp 192.0.2.1:7350->192.0.2.7:50001: i/o timeout"}'
    gives: {at: "2027-01-02T10:01:00Z", step: closed, player: u-1, reason: timeout}
  - line: '{"severity":"DEBUG","time":"2027-01-02T10:02:00.123456789Z","message":"Closed client connection","uid":"u-2","sid":"s-2"}'
    gives: {at: "2027-01-02T10:02:00.123Z", step: closed, player: u-2, reason: left}
