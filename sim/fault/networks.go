package fault

import "time"

// The named networks. Each is a few plain faults that start together. Their
// figures are chosen to be hard on a game, and are not measurements.
const (
	Tunnel         Kind = "tunnel"
	WifiToCellular Kind = "wifi_to_cellular"
	WeakSignal     Kind = "weak_signal"
)

// settling is how long a network stays poor once it is back.
const settling = 5 * time.Second

var tunnel = definition{
	kind:        Tunnel,
	description: "Nothing gets through and neither end is told. Then the signal is weak for 5 s.",
	reach:       onStreams | onDatagrams,
	defaults:    Fault{For: 15 * time.Second},
	parts: func(length time.Duration, datagrams bool) []Fault {
		return append(weakSignal.parts(length+settling, datagrams), Fault{Kind: Blackhole, For: length})
	},
}

var wifiToCellular = definition{
	kind:        WifiToCellular,
	description: "The old connection dies unseen by the server. The player is back from a new address, with lag for 5 s.",
	reach:       onStreams | onDatagrams,
	defaults:    Fault{For: DefaultFor},
	parts: func(length time.Duration, datagrams bool) []Fault {
		cellular := Fault{Kind: Lag, For: length + settling, Delay: 40 * time.Millisecond, Jitter: 40 * time.Millisecond}
		if datagrams {
			return []Fault{cellular, {Kind: Blackhole, For: length}, {Kind: Rebind}}
		}
		return []Fault{cellular, {Kind: HalfOpen, For: length}}
	},
}

var weakSignal = definition{
	kind:        WeakSignal,
	description: "Lag of 150 to 300 ms, 10% loss and 256 kbps, with no outage.",
	reach:       onStreams | onDatagrams,
	defaults:    Fault{For: 15 * time.Second},
	parts: func(length time.Duration, _ bool) []Fault {
		return []Fault{
			{Kind: Throttle, For: length, Kbps: 256},
			{Kind: Loss, For: length, Percent: 10},
			{Kind: Lag, For: length, Delay: 150 * time.Millisecond, Jitter: 150 * time.Millisecond},
		}
	},
}
