// Package fault says what each fault does to a player's connections. It is
// decided here once, for real sockets, the virtual clock and the tap alike.
package fault

import "slices"

// Kind names a fault.
type Kind string

// The faults that a network can cause. A Link performs them.
const (
	Cut              Kind = "cut"
	HalfOpen         Kind = "half_open"
	Blackhole        Kind = "blackhole"
	Suspend          Kind = "suspend"
	Lag              Kind = "lag"
	LoseReply        Kind = "lose_reply"
	CutDuringRestore Kind = "cut_during_restore"
	LateClose        Kind = "late_close"
	Rebind           Kind = "rebind"
)

// The faults that need a hand inside the server.
const (
	SecondDevice Kind = "second_device"
	StaleToken   Kind = "stale_token"
	ForgedToken  Kind = "forged_token"
	ExpiredToken Kind = "expired_token"
	Kick         Kind = "kick"
	Crash        Kind = "crash"
)

// StreamKinds lists what a Link can do to TCP connections.
func StreamKinds() []Kind {
	return []Kind{Cut, HalfOpen, Blackhole, Suspend, Lag, LoseReply, CutDuringRestore, LateClose}
}

// DatagramKinds lists what a Link can do to UDP traffic.
func DatagramKinds() []Kind {
	return []Kind{Blackhole, Lag, Rebind}
}

// SimulatedKinds lists what the simulated server can do.
func SimulatedKinds() []Kind {
	return append(StreamKinds(), SecondDevice, StaleToken, ForgedToken, ExpiredToken, Kick, Crash)
}

// Kinds lists every fault.
func Kinds() []Kind {
	return append(SimulatedKinds(), Rebind)
}

// Lasts reports whether the fault has a duration, so that For means something.
func (k Kind) Lasts() bool {
	return !slices.Contains([]Kind{SecondDevice, StaleToken, ForgedToken, Kick, Rebind}, k)
}

// Description says in one line what the fault does.
func (k Kind) Description() string {
	return descriptions[k]
}

var descriptions = map[Kind]string{
	Cut:              "The connection closes, and both ends see it.",
	HalfOpen:         "The connection closes, but only the client sees it.",
	Blackhole:        "Nothing gets through, and neither end is told.",
	Suspend:          "The client is frozen, timers too, as a backgrounded app is.",
	Lag:              "Messages are delayed, with no drop.",
	LoseReply:        "A cut, then a second one that loses the reply to the resume.",
	CutDuringRestore: "A cut, then a second one after the resume's reply, before the client has caught up.",
	LateClose:        "Half-open, and the old socket's close reaches the server 1 s after the resume.",
	Rebind:           "The server sees a new source port, as after a move from Wi-Fi to cellular.",
	SecondDevice:     "Another client presents the player's current token.",
	StaleToken:       "Another client presents a spent token.",
	ForgedToken:      "Another client presents an altered token.",
	ExpiredToken:     "A cut, with a token that expires during the gap.",
	Kick:             "The server's logic removes the player.",
	Crash:            "The server loses the match and is down for a time.",
}
