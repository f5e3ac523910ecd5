package fault

import "time"

// definitions lists every fault, in the order in which they are offered.
var definitions = []*definition{
	&cut,
	&halfOpen,
	&blackhole,
	&suspend,
	&oneWay,
	&lag,
	&loss,
	&throttle,
	&loseReply,
	&cutDuringRestore,
	&lateClose,
	&rebind,
	&tunnel,
	&wifiToCellular,
	&weakSignal,
	&secondDevice,
	&staleToken,
	&forgedToken,
	&expiredToken,
	&kick,
	&crash,
}

// Kind names a fault.
type Kind string

// reach is the set of places in which a fault can be performed.
type reach int

const (
	onStreams reach = 1 << iota
	onDatagrams
	inServer
)

// definition is all that there is to know of one kind of fault.
type definition struct {
	kind        Kind
	description string
	reach       reach
	// defaults has a value for each setting that the fault takes, and for no other.
	defaults Fault

	// severs lists the ends that see each open connection close. With none, they stay open.
	severs []End
	// offline means that the device has no network, and knows it.
	offline bool
	// silences lists the ends that nothing reaches. Neither end is told.
	silences func(Fault) []End
	// freezes stops the client's timers.
	freezes bool
	// effect makes what the fault does to each later message.
	effect func(f Fault, until time.Time) effect
	// parts makes a named network out of other faults.
	parts func(length time.Duration, datagrams bool) []Fault
}

// definition is empty for a kind that does not exist.
func (k Kind) definition() *definition {
	for _, d := range definitions {
		if d.kind == k {
			return d
		}
	}
	return &definition{}
}

// Description says in one line what the fault does.
func (k Kind) Description() string { return k.definition().description }

// Lasts reports whether the fault has a duration, so that For means something.
func (k Kind) Lasts() bool { return k.definition().defaults.For != 0 }

// Severs reports whether the fault ends the player's open connections.
func (k Kind) Severs() bool { return len(k.definition().severs) > 0 }

// Silences reports whether the fault stops traffic without telling either end.
func (k Kind) Silences() bool { return k.definition().silences != nil }

// slows reports whether the fault lets traffic through, only worse.
func (k Kind) slows() bool { return k.definition().effect != nil && !k.Severs() }

// IsNetwork reports whether the kind is a named network, which is made of other faults.
func (k Kind) IsNetwork() bool { return k.definition().parts != nil }

// StreamKinds lists what a Link can do to TCP connections.
func StreamKinds() []Kind { return kinds(onStreams) }

// DatagramKinds lists what a Link can do to UDP traffic.
func DatagramKinds() []Kind { return kinds(onDatagrams) }

// SimulatedKinds lists what the simulated server can do.
func SimulatedKinds() []Kind { return kinds(onStreams | inServer) }

// Kinds lists every fault.
func Kinds() []Kind { return kinds(onStreams | onDatagrams | inServer) }

func kinds(within reach) []Kind {
	var found []Kind
	for _, d := range definitions {
		if d.reach&within != 0 {
			found = append(found, d.kind)
		}
	}
	return found
}
