package diagnose

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// rejoinBlocked: the player's own dead session kept them out.
var rejoinBlocked = rule{
	Rule: Rule{
		Name: reconnect.FoundRejoinBlocked, Class: reconnect.ClassBug, Promise: reconnect.PromiseAdmitted,
		Title: "Rejoin blocked by the old session",
	},
	needs: seenAttempt | seenEnd,
	cause: byReason,
	check: findRejoinBlocked,
}

func findRejoinBlocked(d *drop) {
	const fix = "Let the newest valid token take the slot at once, and close the old session as replaced."
	s, refused := d.Refusal(reconnect.AlreadyConnected)
	if i := slices.IndexFunc(d.Returns, refusedBesideOld); !refused && i >= 0 {
		s, refused = d.Returns[i], true
	}
	if refused && endedBefore(s) {
		d.found(s.Refused, "Stop counting a player as connected when their session ends, and let a valid token take the slot.",
			"The resume was refused as if the player were still connected, %s after the old session had ended.",
			*timeline.Elapsed(s.Previous.Ended, s.Refused))
		return
	}
	if refused {
		waited := positive(timeline.Elapsed(s.Arrival(), cmp.Or(d.Last.Opened, d.LastHolder().Ended)))
		d.found(s.Refused, fix, "The resume was refused while the server still counted the old session%s.",
			clause(", which kept the player out for %s", waited)).Waited = waited
		return
	}
	for _, s := range d.Returns {
		if keptWaiting(s) {
			waited := timeline.Elapsed(s.Attempted, s.Answer())
			d.found(s.Answer(), fix, "The resume was kept waiting for %s, until %s had ended.",
				*waited, named("old", s.Previous)).Waited = waited
			return
		}
	}
}

// refusedBesideOld reports whether a refusal lists the old session as open, and gives no reason of another kind.
func refusedBesideOld(s *timeline.Session) bool {
	if s.Refused == nil || s.Refused.Reason.GoodCause() || blamesToken(s.Refused.Reason) {
		return false
	}
	return slices.ContainsFunc(s.Refused.Active, func(id string) bool {
		return id != s.ID || s.Previous != nil && id == s.Previous.ID
	})
}

// endedBefore reports whether the server had itself ended the old session before it refused a return.
func endedBefore(s *timeline.Session) bool {
	return s.Previous != nil && timeline.Follows(s.Refused, s.Previous.SeenEnd()) && s.Previous.Ended.FromServer()
}

// keptWaiting reports whether a resume got its answer only as the old session ended.
func keptWaiting(s *timeline.Session) bool {
	const longestFairWait = 2 * time.Second
	answer := s.Answer()
	if s.Previous == nil || answer == nil {
		return false
	}
	end := s.Previous.Ended
	return s.Attempted.Before(end) && timeline.SameClock(end, answer) && !answer.Is(reconnect.Playing) &&
		timeline.SurelyOver(s.Attempted, answer, longestFairWait) &&
		!timeline.Over(answer, end, timeline.Slack) && !timeline.Over(end, answer, longestFairWait)
}
