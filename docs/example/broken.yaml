# The small game in build/game, with a bug planted: its server forgets a token before the client has the next.
# It runs from a checkout of Rejoin. fixed.yaml is the same game without the bug.
server: go run ../../build/game server -grace 5s -bug burns_token
upstream: ws://127.0.0.1:${PORT}
grace: 5s
client: go run ../../build/game client
only: [cut, half_open, lose_reply]
