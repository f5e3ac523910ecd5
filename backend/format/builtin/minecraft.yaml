name: minecraft
about: a Minecraft Java server, Paper or Spigot
note: Minecraft logs "Disconnected" both for a player who quits and for a link that is closed under them.
time: {match: '^\[(\d\d:\d\d:\d\d)', layout: '%H:%M:%S'}
prefix: '\[\d\d:\d\d:\d\d(?:\] \[[^\]]+\](?: \[[^\]]+\])?| [A-Z]+\]): '
reasons:
  timeout: '^Timed out$|ReadTimeoutException'
  left: '^Disconnected$'
  replaced: '^You logged in from another location'
  server_restarted: '^Server (closed|is restarting)'
  kicked: '^(Kicked|You are banned|You have been idle|Flying is not enabled)'
  connection_lost: '^Internal Exception: .*(Connection reset|Broken pipe|forcibly closed)'
rules:
  # The server lets a player in only once, so the name alone tells the sessions apart.
  - match: '^(?P<player>[\w.]+)\[(?:[^ ]*|IP hidden|<ip address withheld>)\] logged in with entity id \d+ at '
    step: joined
  - match: '^(?P<player>[\w.]+) lost connection: (?P<reason>.*)'
    step: closed
  - match: '^[\w.]+ (?:joined|left) the game'
    ignore: true
  # Whoever is still in when the server starts was there when it died.
  - match: '^Starting minecraft server version '
    step: closed
    reason: server_restarted
    everyone: true
samples:
  - line: '[23:59:00] [Server thread/INFO]: ana[/192.0.2.7:50001] logged in with entity id 311 at ([world]8.5, 64.0, -3.5)'
    gives: {at: "2027-01-02T23:59:00Z", step: returned, player: ana}
  - line: '[23:59:10] [Server thread/INFO]: <bo> ana lost connection: Timed out'
  - line: '[23:59:11] [Server thread/INFO]: [bo] REJOIN closed {"player": "ana"}'
  - line: '[00:00:30] [Server thread/INFO]: ana lost connection: Timed out'
    gives: {at: "2027-01-03T00:00:30Z", step: closed, player: ana, reason: timeout}
  - line: '[00:00:41 INFO]: ana[/[2001:db8::7]:50002] logged in with entity id 340 at (8.5, 64.0, -3.5)'
    gives: {step: returned, player: ana}
  - line: '[00:05:00] [Server thread/INFO]: Starting minecraft server version 1.21.4'
    gives: {step: closed, player: ana, reason: server_restarted}
  - line: '[00:06:00 INFO]: ana[<ip address withheld>] logged in with entity id 9 at ([world]8.5, 64.0, -3.5)'
    gives: {step: returned, player: ana}
