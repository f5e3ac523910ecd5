package fault

import "time"

// Lag delays each message.
const Lag Kind = "lag"

// DefaultDelay is the delay of a lag that is given neither a delay nor jitter.
const DefaultDelay = 300 * time.Millisecond

var lag = definition{
	kind:        Lag,
	description: "Messages are delayed, with no drop.",
	reach:       onStreams | onDatagrams,
	defaults:    Fault{For: DefaultFor, Delay: DefaultDelay},
	effect: func(f Fault, until time.Time) effect {
		return func(p *passage) bool {
			if !p.sentAt.Before(until) {
				return true
			}
			p.arrivesAt = p.arrivesAt.Add(f.Delay + time.Duration(p.random.Int64N(int64(f.Jitter)+1)))
			return false
		}
	},
}
