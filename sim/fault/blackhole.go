package fault

// Blackhole is silence both ways. A new connection hangs, because the device believes that it has a network.
const Blackhole Kind = "blackhole"

var blackhole = definition{
	kind:        Blackhole,
	description: "Nothing gets through, and neither end is told.",
	reach:       onStreams | onDatagrams,
	defaults:    Fault{For: DefaultFor},
	silences:    func(Fault) []End { return bothEnds },
}
