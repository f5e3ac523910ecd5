name: centrifugo
about: a Centrifugo server
note: >-
  Centrifugo logs connections only at the level debug, and there a leave and a cut link look alike:
  only an end that the server decided on counts as a drop.
reasons:
  timeout: '^no pong$'
  server_restarted: '^shutdown$'
  connection_lost: '^write error$'
  kicked: '^force disconnect$'
rules:
  - match: '^client authenticated$'
    fields: {player: user, session: client}
    step: joined
  - match: '^closing client connection$'
    fields: {player: user, session: client, reason: reason}
    step: closed
  - match: '^client connection completed$'
    fields: {session: client}
    step: closed
  - match: '^limit of connections for user reached$'
    fields: {player: user, session: client}
    step: refused
    reason: already_connected
  # These name nobody, but they are all that a log at the default level has.
  - match: '^(?:starting Centrifugo|invalid connection token)'
    ignore: true
samples:
  - line: '{"level":"debug","client":"c-1","user":"ana","time":"2027-01-02T10:00:00Z","message":"client authenticated"}'
    gives: {at: "2027-01-02T10:00:00Z", step: returned, player: ana, session: c-1}
  - line: '{"level":"debug","client":"c-2","user":"ana","time":"2027-01-02T10:00:50Z","message":"client authenticated"}'
    gives: {step: returned, session: c-2}
  - line: '{"level":"info","client":"c-2","limit":1,"user":"ana","time":"2027-01-02T10:00:50Z","message":"limit of connections for user reached"}'
    gives: {step: refused, session: c-2, reason: already_connected}
  - line: '{"level":"debug","client":"c-1","reason":"no pong","user":"ana","time":"2027-01-02T10:01:00Z","message":"closing client connection"}'
    gives: {step: closed, player: ana, reason: timeout}
  - line: '{"level":"debug","client":"c-1","duration":"1m0s","transport":"websocket","time":"2027-01-02T10:01:00Z","message":"client connection completed"}'
  - line: '{"level":"debug","client":"c-3","user":"ana","time":"2027-01-02T10:01:05Z","message":"client authenticated"}'
    gives: {step: returned, session: c-3}
  - line: '{"level":"debug","client":"c-3","time":"2027-01-02T10:09:00Z","message":"client connection completed"}'
    gives: {step: closed, player: ana, reason: null}
