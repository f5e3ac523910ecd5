# A Godot 3 client over ENet. Like most, it has no reconnect code, unless it is given "reconnect".
# Usage: REJOIN_URL=udp://HOST:PORT godot3-server -s client.gd [reconnect] [compressed] [leave]
# With "leave" it quits the game after ten moves.
extends SceneTree

const SECONDS_A_MOVE = 0.2

var options = Array(OS.get_cmdline_args())
var player = OS.get_environment("REJOIN_PLAYER") if OS.has_environment("REJOIN_PLAYER") else "ana"
var connected = false
var idle = 0.0
var moves = 0


func _initialize():
	Engine.target_fps = 30
	connect("connected_to_server", self, "set", ["connected", true])
	connect("server_disconnected", self, "lost", [], CONNECT_DEFERRED)
	connect("connection_failed", self, "lost", [], CONNECT_DEFERRED)
	multiplayer.connect("network_peer_packet", self, "moved")
	join()


func join():
	var address = OS.get_environment("REJOIN_URL").trim_prefix("udp://").rsplit(":", true, 1)
	var peer = NetworkedMultiplayerENet.new()
	if "compressed" in options:
		peer.compression_mode = NetworkedMultiplayerENet.COMPRESS_RANGE_CODER
	peer.create_client(address[0], int(address[1]))
	network_peer = peer


func _idle(delta):
	idle += delta
	if not connected or idle < SECONDS_A_MOVE:
		return
	idle = 0.0
	if moves >= 10 and "leave" in options:
		network_peer.close_connection()
		quit()
	else:
		multiplayer.send_bytes(player.to_utf8(), 1)


func moved(_id, packet):
	moves += 1
	print("REJOIN playing ", to_json({"slot": packet.get_string_from_utf8()}))


func lost():
	if connected:
		print("REJOIN detected")
	connected = false
	if "reconnect" in options:
		join()
	else:
		print("REJOIN gave_up")
		quit()
