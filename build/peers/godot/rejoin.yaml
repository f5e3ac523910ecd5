server: godot3-server -s server.gd
upstream: udp://127.0.0.1:${PORT}
grace: 30s
heartbeat_timeout: 30s # the longest that ENet waits
client: godot3-server -s client.gd reconnect
witness: true
