package fault

// Suspend is a blackhole in which the client's timers stand still, so it spends no retries.
const Suspend Kind = "suspend"

var suspend = definition{
	kind:        Suspend,
	description: "The client is frozen, timers too, as a backgrounded app is.",
	reach:       onStreams,
	defaults:    Fault{For: DefaultFor},
	silences:    blackhole.silences,
	freezes:     true,
}
