# The game of broken.yaml, without its bug. It runs from a checkout of Rejoin.
server: go run ../../build/game server -grace 5s
upstream: ws://127.0.0.1:${PORT}
grace: 5s
client: go run ../../build/game client
only: [cut, half_open, lose_reply]
