package fault

import "time"

// LateClose shows the server the old socket's close when the player is already back.
const LateClose Kind = "late_close"

const lateCloseDelay = time.Second

var lateClose = definition{
	kind:        LateClose,
	description: "Half-open, and the old socket's close reaches the server 1 s after the resume.",
	reach:       onStreams,
	defaults:    Fault{For: DefaultFor},
	severs:      []End{Client},
	offline:     true,
	effect: func(Fault, time.Time) effect {
		return func(p *passage) bool {
			if p.Hint == ResumeReply {
				p.closeSeveredAt = p.sentAt.Add(lateCloseDelay)
			}
			return p.Hint == ResumeReply || p.Hint == Refusal
		}
	},
}
