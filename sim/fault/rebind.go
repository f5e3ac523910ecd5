package fault

// Rebind gives the player a new address, with no outage.
const Rebind Kind = "rebind"

var rebind = definition{
	kind:        Rebind,
	description: "The server sees a new source port, as after a move from Wi-Fi to cellular.",
	reach:       onDatagrams,
	severs:      []End{Server},
}
