# A Godot 3 game over ENet. A seat belongs to the name that a client sends with each move, and is held for GRACE seconds.
# Usage: PORT=N [GRACE=30] godot3-server -s server.gd [compressed] [BUG]
# The bugs: with "forgetful" a new connection gets a new seat, with "frozen" it is ignored, with "stale_timer" a return
# leaves the grace timer running, and with "leaks" no seat is ever freed.
extends SceneTree

var options = Array(OS.get_cmdline_args())
var grace = float(OS.get_environment("GRACE")) if OS.has_environment("GRACE") else 30.0
var seats = {}  # by player: its name, its peer, and when it is freed
var seats_made = 0


func _initialize():
	Engine.target_fps = 30
	var peer = NetworkedMultiplayerENet.new()
	peer.set_bind_ip("127.0.0.1")
	if "compressed" in options:
		peer.compression_mode = NetworkedMultiplayerENet.COMPRESS_RANGE_CODER
	if peer.create_server(int(OS.get_environment("PORT"))) != OK:
		quit(1)
		return
	network_peer = peer
	multiplayer.connect("network_peer_packet", self, "move")
	connect("network_peer_disconnected", self, "hold")
	print("udp://127.0.0.1:", OS.get_environment("PORT"))


func _idle(_delta):
	for player in seats.keys():
		if OS.get_ticks_msec() > seats[player].freed_at and not "leaks" in options:
			print("freed ", seats[player].name)
			seats.erase(player)


func hold(id):
	for seat in seats.values():
		if seat.peer == id:
			print("holding ", seat.name)
			seat.freed_at = OS.get_ticks_msec() + grace * 1000


func move(id, packet):
	var player = packet.get_string_from_utf8()
	if player == "banned":
		network_peer.disconnect_peer(id)
		return
	if not player in seats or seats[player].peer != id and "forgetful" in options:
		seats_made += 1
		seats[player] = {"name": "seat-%d" % seats_made, "peer": id, "freed_at": INF}
		print(player, " takes ", seats[player].name)
	var seat = seats[player]
	if seat.peer != id:
		if "frozen" in options:
			return
		print(player, " is back in ", seat.name)
		seat.peer = id
		if not "stale_timer" in options:
			seat.freed_at = INF
	multiplayer.send_bytes(seat.name.to_utf8(), id)
