package fault

import "time"

// LoseReply leaves the server believing in a resume that the client never hears of.
const LoseReply Kind = "lose_reply"

const longestSecondCut = time.Second

var loseReply = definition{
	kind:        LoseReply,
	description: "A cut, then a second one that loses the reply to the resume.",
	reach:       onStreams,
	defaults:    Fault{For: DefaultFor},
	severs:      bothEnds,
	offline:     true,
	effect:      secondCut(func(p *passage) bool { return p.Hint == ResumeReply }),
}

// secondCut makes an effect that cuts the link once more, at the first message
// that fits. A refusal calls it off: that drop is over, and a later one must not
// be struck.
func secondCut(fits func(*passage) bool) func(Fault, time.Time) effect {
	return func(f Fault, _ time.Time) effect {
		return func(p *passage) bool {
			if fits(p) {
				p.cutFor = min(f.For, longestSecondCut)
				return true
			}
			return p.Hint == Refusal
		}
	}
}
