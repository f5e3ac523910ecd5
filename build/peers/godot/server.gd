# A Godot 3 game over ENet. A seat belongs to the name that a client sends with each move.
# Usage: PORT=N godot3-server -s server.gd [compressed]
extends SceneTree

var seats = {}


func _initialize():
	Engine.target_fps = 30
	var peer = NetworkedMultiplayerENet.new()
	peer.set_bind_ip("127.0.0.1")
	if "compressed" in OS.get_cmdline_args():
		peer.compression_mode = NetworkedMultiplayerENet.COMPRESS_RANGE_CODER
	if peer.create_server(int(OS.get_environment("PORT"))) != OK:
		quit(1)
		return
	network_peer = peer
	multiplayer.connect("network_peer_packet", self, "move")
	print("udp://127.0.0.1:", OS.get_environment("PORT"))


func move(id, packet):
	var player = packet.get_string_from_utf8()
	if player == "banned":
		network_peer.disconnect_peer(id)
		return
	if not player in seats:
		seats[player] = "seat-%d" % (seats.size() + 1)
	multiplayer.send_bytes(seats[player].to_utf8(), id)
