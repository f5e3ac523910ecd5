name: source
about: a Source engine server
time: {match: '^L (\d\d/\d\d/\d{4} - \d\d:\d\d:\d\d)', layout: '%m/%d/%Y - %H:%M:%S'}
prefix: 'L \d\d/\d\d/\d{4} - \d\d:\d\d:\d\d: '
reasons:
  kicked: '^(Kicked|Added to banned list)'
  timeout: '(?i)timed out\.?$'
  left: '^(Disconnect( by user\.?)?|Client Disconnect)$'
  server_restarted: '^Server shutting down'
rules:
  # A name may hold any character, but it is too short to hold a whole line. So the
  # id is the last one before the verb, and a line with a chat verb anywhere is chat.
  - match: '>" (?:say|say_team|changed name to) "'
    ignore: true
  - match: '^".*<\d+><BOT><[^<>]*>" (?:dis)?connected'
    ignore: true
  - match: '^".{0,64}<(?P<session>\d+)><(?P<player>STEAM_\d[^<>]+|\[[^<>]+\])><[^<>]*>" connected, address "[^"]*"$'
    step: joined
  - match: '^".{0,64}?<(?P<session>\d+)><(?P<player>STEAM_\d[^<>]+|\[[^<>]+\])><[^<>]*>" disconnected \(reason "(?P<reason>.*?)(?:"\))?$'
    step: closed
  # On a LAN, and before Steam has answered, everyone has the same id, and the name has to serve.
  - match: '^"(?P<player>[^"]*)<(?P<session>\d+)><[A-Z_]*><[^<>]*>" connected, address "[^"]*"$'
    step: joined
  - match: '^"[^"]*<(?P<session>\d+)><[A-Z_]*><[^<>]*>" disconnected \(reason "(?P<reason>.*?)(?:"\))?$'
    step: closed
samples:
  - line: 'L 01/02/2027 - 10:00:00: "ana<2><[U:1:1001]><>" connected, address "192.0.2.7:27005"'
    gives: {at: "2027-01-02T10:00:00Z", step: returned, player: "[U:1:1001]", session: 2}
  - line: 'L 01/02/2027 - 10:00:09: "ana<2><[U:1:1001]><>" entered the game'
  - line: 'L 01/02/2027 - 10:00:20: "bo<3><[U:1:1002]><Red>" say "ana<2><[U:1:1001]><Blue>" disconnected (reason "ana timed out")"'
  - line: 'L 01/02/2027 - 10:00:21: "Bot Al<4><BOT><>" connected, address "none"'
  - line: 'L 01/02/2027 - 10:02:00: "ana<2><[U:1:1001]><Blue>" disconnected (reason "ana timed out")'
    gives: {step: closed, player: "[U:1:1001]", session: 2, reason: timeout}
  - line: 'L 01/02/2027 - 10:03:00: "<bo><3><STEAM_0:0:501><Red>" disconnected (reason "Disconnect by user.")'
    gives: {step: closed, player: "STEAM_0:0:501", session: 3, reason: left}
  - line: 'L 01/02/2027 - 10:04:00: "cy<5><STEAM_ID_LAN><>" connected, address "192.0.2.8:27005"'
    gives: {step: returned, player: cy, session: 5}
  - line: 'L 01/02/2027 - 10:05:00: "cy<5><STEAM_ID_LAN><Red>" disconnected (reason "Kicked by Console : "afk" timed out")'
    gives: {step: closed, player: cy, reason: kicked}
