# Seats are held for good. The history of messages outlasts every check.
server: ../../bin/peers/centrifuge -takeover -grace 5m
upstream: ws://127.0.0.1:${PORT}
grace: forever
client: node client.js
witness: true
