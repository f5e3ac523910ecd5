package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// slotReleasedEarly: the slot was given up under an open session, or with grace
// to spare, for no good cause.
func slotReleasedEarly(d *drop) *reconnect.Finding {
	const fix = "Cancel the grace timer on a resume and start a new one at each hold. If the server's grace period is meant to be shorter, make the policy say so."
	for _, s := range d.Sessions {
		if s.ReleasedWhileOpen() {
			finding := found(s.Released, fix, "The slot was released while %s was open on it.", named("live", s))
			if s.Previous != nil {
				finding.Evidence.Early = positive(since(s.Released.At, d.deadline(s.Previous)))
			}
			return finding
		}
		release := d.release(s)
		early := since(release.Time(), d.deadline(s))
		if orZero(early).Duration() > timeline.Slack && !release.Reason.GoodCause() && !final(s.Ended.Reason) {
			finding := found(release, fix, "The slot was released with %s of its %s grace period left.", *early, d.Policy.Grace)
			finding.Evidence.Early = early
			return finding
		}
	}
	return nil
}

// release is the step that shows a session's slot gone: the release itself, or
// else a refusal that speaks of one.
func (d *drop) release(s *timeline.Session) *timeline.Entry {
	if s.Released != nil {
		return s.Released
	}
	if late, _ := d.refusal(reconnect.GraceExpired); late.Previous == s && !late.Refused.Inferred {
		return late.Refused
	}
	return nil
}
