package fault

// Cut takes the network away, in plain sight of both ends.
const Cut Kind = "cut"

var cut = definition{
	kind:        Cut,
	description: "The connection closes, and both ends see it.",
	reach:       onStreams,
	defaults:    Fault{For: DefaultFor},
	severs:      bothEnds,
	offline:     true,
}
