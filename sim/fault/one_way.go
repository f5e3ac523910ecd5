package fault

// OneWay is a blackhole in one direction. A new connection hangs, because its handshake needs both.
const OneWay Kind = "one_way"

// Direction is a way across the network, as the player sees it.
type Direction string

// The directions.
const (
	Up   Direction = "up"   // to the server
	Down Direction = "down" // to the client
)

// Directions lists both.
func Directions() []Direction { return []Direction{Up, Down} }

var oneWay = definition{
	kind:        OneWay,
	description: "One direction goes silent and the other works, so only one end notices.",
	reach:       onStreams | onDatagrams,
	defaults:    Fault{For: DefaultFor, Direction: Down},
	silences: func(f Fault) []End {
		if f.Direction == Up {
			return []End{Server}
		}
		return []End{Client}
	},
}
