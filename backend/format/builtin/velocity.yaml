name: velocity
about: the Velocity proxy for Minecraft
time: {match: '^\[(\d\d:\d\d:\d\d)', layout: '%H:%M:%S'}
prefix: '\[\d\d:\d\d:\d\d(?:\] \[[^\]]+\]| [A-Z]+\])(?: \[[^\]]+\])?: '
reasons:
  server_restarted: '^(§.)*Proxy shutting down'
  replaced: '^(§.)*You logged in from another location'
  kicked: '^(§.)*(You were kicked|Kicked)'
  connection_lost: '^(§.)*An internal error occurred in your connection'
rules:
  - match: '^\[connected player\] (?P<player>\S+) \((?:<ip address withheld>|/?(?P<session>[^)]+))\) has connected$'
    step: joined
  - match: '^\[connected player\] (?P<player>\S+) \((?:<ip address withheld>|/?(?P<session>[^)]+))\): read timed out'
    step: closed
    reason: timeout
  - match: '^\[connected player\] (?P<player>\S+) \((?:<ip address withheld>|/?(?P<session>[^)]+))\) has disconnected: (?:§.)*You are already connected to this proxy'
    step: refused
    reason: already_connected
  - match: '^\[connected player\] (?P<player>\S+) \((?:<ip address withheld>|/?(?P<session>[^)]+))\) has disconnected(?:: (?P<reason>.+))?$'
    step: closed
    reason: left
samples:
  - line: '[10:00:00] [Netty epoll Worker #1/INFO] [com.velocitypowered.proxy.connection.client.AuthSessionHandler]: [connected player] ana (/192.0.2.7:50001) has connected'
    gives: {at: "2027-01-02T10:00:00Z", step: returned, player: ana, session: "192.0.2.7:50001"}
  - line: '[10:01:10 INFO]: [connected player] ana (/192.0.2.7:50002) has disconnected: You are already connected to this proxy!'
    gives: {step: refused, reason: already_connected, session: "192.0.2.7:50002"}
  - line: '[10:01:30 ERROR]: [connected player] ana (/192.0.2.7:50001): read timed out'
    gives: {step: closed, reason: timeout, session: "192.0.2.7:50001"}
  - line: '[10:01:30 INFO]: [connected player] ana (/192.0.2.7:50001) has disconnected'
  - line: '[10:02:00 INFO]: [connected player] bo (/192.0.2.9:50003) has disconnected'
    gives: {step: closed, reason: left, player: bo}
  - line: '[10:03:00 INFO]: [connected player] cy (<ip address withheld>) has connected'
    gives: {step: returned, player: cy}
  - line: '[10:03:10 INFO]: [connected player] cy (<ip address withheld>) has disconnected: §cYou are already connected to this proxy!'
    gives: {step: refused, reason: already_connected}
  - line: '[10:03:30 ERROR]: [connected player] cy (<ip address withheld>): read timed out'
    gives: {step: closed, reason: timeout, player: cy}
  - line: '[10:04:00 INFO]: [connected player] dee (/192.0.2.9:50004) has disconnected: §cYou were kicked from lobby: idle'
    gives: {step: closed, reason: kicked}
