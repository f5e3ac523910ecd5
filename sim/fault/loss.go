package fault

import "time"

// Loss loses packets at random. A datagram is gone. A stream sends it again, which holds up all that follows.
const Loss Kind = "loss"

// firstRetransmission is how long a stream waits to send a lost packet again.
// The wait doubles with each loss of that packet.
const firstRetransmission = 200 * time.Millisecond

var loss = definition{
	kind:        Loss,
	description: "Packets are lost at random. Over TCP they are sent again, and arrive late.",
	reach:       onStreams | onDatagrams,
	defaults:    Fault{For: 10 * time.Second, Percent: 20},
	effect: func(f Fault, until time.Time) effect {
		return func(p *passage) bool {
			if !p.sentAt.Before(until) {
				return true
			}
			lost := func() bool { return p.random.IntN(100) < f.Percent }
			if p.datagram {
				p.lost = lost()
				return false
			}
			for wait := firstRetransmission; p.arrivesAt.Before(until) && lost(); wait *= 2 {
				p.arrivesAt = earlier(p.arrivesAt.Add(wait), until)
			}
			return false
		}
	},
}
