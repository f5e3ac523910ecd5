package fault

import "time"

// Throttle limits the speed of each direction, over all of the player's connections.
const Throttle Kind = "throttle"

// longestQueue is how long a datagram may wait its turn. A router drops one that
// finds a longer queue.
const longestQueue = time.Second

var throttle = definition{
	kind:        Throttle,
	description: "The network carries only so many kilobits a second, and messages queue.",
	reach:       onStreams | onDatagrams,
	defaults:    Fault{For: 10 * time.Second, Kbps: 32},
	effect: func(f Fault, until time.Time) effect {
		var busyUntil [2]time.Time
		return func(p *passage) bool {
			if !p.sentAt.Before(until) {
				return true
			}
			turn := later(p.sentAt, busyUntil[p.To])
			if p.lost = p.datagram && turn.Sub(p.sentAt) > longestQueue; p.lost {
				return false
			}
			// Whatever is still queued when the fault ends goes at full speed.
			sending := time.Duration(p.Size) * 8 * time.Millisecond / time.Duration(f.Kbps)
			busyUntil[p.To] = earlier(turn.Add(sending), until)
			p.arrivesAt = p.arrivesAt.Add(busyUntil[p.To].Sub(p.sentAt))
			return false
		}
	},
}
