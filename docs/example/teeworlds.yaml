name: teeworlds
about: a Teeworlds 0.7 server
time: {match: '^\[(.+?)\]', layout: '%Y-%m-%d %H:%M:%S'}
prefix: '\[.+?\]'
reasons:
  timeout: '^(Timeout|Too weak connection)'
  kicked: '^(Kicked|You have been banned)'
  server_restarted: '^Server shutdown'
rules:
  - match: "^\\[game\\]: team_join player='(?P<session>\\d+):(?P<player>.*)' team=-?\\d+$"
    step: joined
    new_slot: true
  - match: "^\\[server\\]: client dropped\\. cid=(?P<session>\\d+) addr=\\S+ reason='(?P<reason>.*)'$"
    step: closed
    reason: left
samples:
  - line: "[2027-01-02 13:28:05][game]: team_join player='0:ana' team=0"
    gives: {at: "2027-01-02T13:28:05Z", step: joined, player: ana, session: 0}
  - line: "[2027-01-02 13:28:17][server]: client dropped. cid=0 addr=127.0.0.1:62124 reason='Timeout'"
    gives: {step: closed, player: ana, reason: timeout}
