package lab

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
	"github.com/rejoin-console/rejoin/sim/session"
)

// suspects lists the mistakes that the report leaves possible. Giving the same
// findings is not enough: the faults of a replay can supply a resume or a hold
// that the real drop never had.
func (d derivation) suspects() []session.Mistake {
	return slices.DeleteFunc(session.Mistakes(), func(m session.Mistake) bool {
		return d.Promises.Of(diagnose.PromiseOf(m.FoundAs)) == reconnect.Kept || !d.allows(m.Bug)
	})
}

// allows reports whether the drop had what a mistake needs in order to act.
func (d derivation) allows(bug session.Bug) bool {
	switch bug {
	case session.RefuseWhileConnected:
		return !d.any(refusedAfterHold) || has(&d.Report, reconnect.FoundRejoinBlocked)
	case session.MissHeldSlot, session.NoResume, session.RestoreLastSave:
		return true
	case session.KeepOldSession:
		return d.any(func(s *timeline.Session) bool { return s.Opened != nil && s.Previous != nil })
	case session.BurnTokenEarly:
		// A client never hears of the resume whose reply was lost, but a server does.
		return d.resumes() > 0 || !d.any(func(s *timeline.Session) bool { return s.Held() != nil })
	case session.KeepGraceTimer:
		return d.any(resumedFromHold)
	case session.NoGraceTimer:
		return !d.any(func(s *timeline.Session) bool { return s.Released.Why() == reconnect.GraceExpired })
	case session.LoseEarlyInputs:
		return d.resumes() > 0 && find(&d.Report, reconnect.FoundMessagesLost).Evidence.From != reconnect.ByServer
	case session.RepeatLastInput:
		doubled := find(&d.Report, reconnect.FoundMessagesDoubled).Evidence
		return d.resumes() > 0 && doubled.From != reconnect.ByServer && doubled.Count <= d.resumes()
	case session.KeepShield:
		return find(&d.Report, reconnect.FoundGameAssertion).Evidence.What == session.CanBeHit
	default:
		return d.resumes() > 0 || len(d.Timeline) == 0 && d.Outcome == reconnect.OutcomeResumed
	}
}

func (d derivation) any(fits func(*timeline.Session) bool) bool {
	return slices.ContainsFunc(d.Sessions, fits)
}

func (d derivation) resumes() (count int) {
	for _, s := range d.Sessions {
		if resumed(s) {
			count++
		}
	}
	return count
}

// resumed is also true of a return that may have been a resume.
func resumed(s *timeline.Session) bool {
	return s.Entrance() == timeline.Resumed || s.Entrance() == timeline.Unsure
}

// resumedFromHold is false for a takeover, before which no timer had started.
func resumedFromHold(s *timeline.Session) bool {
	return resumed(s) && (s.Previous == nil || s.Previous.Ended.Why() != reconnect.Replaced)
}

func refusedAfterHold(s *timeline.Session) bool {
	return s.Refused != nil && s.Previous != nil && s.Previous.Held().Before(s.Refused)
}
