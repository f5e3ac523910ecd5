name: unreal
about: an Unreal Engine dedicated server
note: >-
  Unreal does not log whether a returning player got their old PlayerState back.
  Print REJOIN accepted where the game finds an inactive player, and REJOIN joined where it does not.
time: {match: '^\[([\d.:-]+)\]', layout: '%Y.%m.%d-%H.%M.%S:%f'}
zone: UTC
prefix: '\[[\d.:-]+\]\[[ \d]+\]'
printed: '\w+: (?:Display: |Verbose: |Warning: |Error: )?|LogBlueprintUserMessages: \[\w+\] '
reasons:
  already_connected: '(?i)already (connected|logged|in)'
rules:
  - match: '^LogChat'
    ignore: true
  # A join takes three lines: the connection, the player's id and name, and the name alone.
  - match: ['^LogNet: AddClientConnection: ', 'Name: (?P<session>\w+),']
  # With no online subsystem there is no id, and the name has to serve. The engine keeps 20 characters of a name.
  - match:
      - '^LogNet: Login request: '
      - 'userId: (?:NULL:)?(?:INVALID|Invalid)(?: platform: \w*)?$'
      - '\?Name=(?P<player>(?P<name>[^?]{1,20})[^?]*)(?:\?.*)? userId: '
  - match:
      - '^LogNet: Login request: '
      - 'userId: (?P<player>\S+)(?: platform: \w*)?$'
      - '\?Name=(?P<name>[^?]{0,20}).* userId: '
  - match: ['^LogNet: Login request: ', 'userId: (?P<player>\S+)(?: platform: \w*)?$']
  - match: '^LogNet: Join succeeded: (?P<name>.{0,20})'
    step: joined
  - match: '^LogNet: PreLogin failure: (?P<reason>.*)'
    step: refused
    follows: true
  - match:
      - '^LogNet: Warning: UNetConnection::Tick: Connection TIMED OUT'
      - 'Elapsed: (?P<silence>[\d.]+)'
      - &session 'Name: (?P<session>\w+), Driver: (?:Name:)?Game'
      - &player 'UniqueId: (?:(?:NULL:)?INVALID|(?P<player>[^\s,]+))'
    step: closed
    reason: timeout
  - match: ['^LogNet: UChannel::CleanUp: ChIndex == 0', *session, *player]
    step: closed
    reason: left
  # With neither of those lines before it, the server closed the connection and does not say why.
  - match: ['^LogNet: UNetConnection::Close: ', *session, *player]
    step: closed
samples:
  - line: 'Log file open, 01/02/27 10:00:00'
  - line: '[2027.01.02-10.00.00:100][  7]LogNet: AddClientConnection: Added client connection: [UNetConnection] RemoteAddr: 192.0.2.7:50001, Name: IpConnection_1, Driver: GameNetDriver IpNetDriver_0, IsServer: YES, PC: NULL, Owner: NULL, UniqueId: INVALID'
  - line: '[2027.01.02-10.00.00:200][ 10]LogNet: Login request: /Game/Arena?Password=hunter22?Name=Ana Lima userId: STEAM:76561198000000001 platform: STEAM'
  - line: '[2027.01.02-10.00.02:000][ 64]LogNet: Join succeeded: Ana Lima'
    gives: {at: "2027-01-02T10:00:02Z", step: returned, player: "STEAM:76561198000000001", session: IpConnection_1}
  - line: '[2027.01.02-10.00.20:000][604]LogNet: UNetConnection::Close: [UNetConnection] RemoteAddr: 192.0.2.8:50007, Name: IpConnection_1, Driver: GameNetDriver IpNetDriver_0, IsServer: YES, PC: NULL, Owner: NULL, UniqueId: INVALID, Channels: 2, Time: 2027.01.02-10.00.20'
  - line: '[2027.01.02-10.00.30:000][904]LogChat: REJOIN closed {"player": "STEAM:76561198000000001"}'
  - line: '[2027.01.02-10.00.31:000][934]LogTemp: bo: LogNet: Join succeeded: Ana Lima'
  - line: '[2027.01.02-10.02.00:500][615]LogNet: Warning: UNetConnection::Tick: Connection TIMED OUT. Closing connection.. Elapsed: 60.02, Real: 60.01, Good: 60.01, DriverTime: 120.40, Threshold: 60.00, [UNetConnection] RemoteAddr: 192.0.2.7:50001, Name: IpConnection_1, Driver: GameNetDriver IpNetDriver_0, IsServer: YES, PC: BP_Controller_C_1, Owner: BP_Controller_C_1, UniqueId: STEAM:76561198000000001'
    gives:
      - {at: "2027-01-02T10:01:00.480Z", step: dropped, session: IpConnection_1}
      - {at: "2027-01-02T10:02:00.500Z", step: closed, reason: timeout, player: "STEAM:76561198000000001"}
  - line: '[2027.01.02-10.02.00:500][615]LogNet: UNetConnection::Close: [UNetConnection] RemoteAddr: 192.0.2.7:50001, Name: IpConnection_1, Driver: GameNetDriver IpNetDriver_0, IsServer: YES, PC: BP_Controller_C_1, Owner: BP_Controller_C_1, UniqueId: STEAM:76561198000000001, Channels: 12, Time: 2027.01.02-10.02.00'
  - line: '[2027.01.02-10.02.05:000][750]LogNet: Login request: /Game/Arena?Name=Ana Lima userId: STEAM:76561198000000001 platform: STEAM'
  - line: '[2027.01.02-10.02.05:000][750]LogNet: PreLogin failure: Server full.'
    gives: {step: refused, player: "STEAM:76561198000000001", reason: Server full.}
  - line: '[2027.01.02-10.03.00:000][400]LogNet: UChannel::CleanUp: ChIndex == 0. Closing connection. [UChannel] ChIndex: 0, Closing: 0 [UNetConnection] RemoteAddr: 192.0.2.9:50002, Name: IpConnection_0, Driver: GameNetDriver IpNetDriver_0, IsServer: YES, PC: BP_Controller_C_0, Owner: BP_Controller_C_0, UniqueId: EOS:0002aa'
    gives: {step: closed, reason: left, player: "EOS:0002aa", session: IpConnection_0}
  - line: '[2027.01.02-10.03.01:000][430]LogTemp: REJOIN held {"player": "ana", "match": "m1", "session": "s1", "reason": "timeout"}'
    gives: {at: "2027-01-02T10:03:01Z", step: held, player: ana}
