package fault

// HalfOpen takes the network away, and leaves the server with a socket that looks alive.
const HalfOpen Kind = "half_open"

var halfOpen = definition{
	kind:        HalfOpen,
	description: "The connection closes, but only the client sees it.",
	reach:       onStreams,
	defaults:    Fault{For: DefaultFor},
	severs:      []End{Client},
	offline:     true,
}
