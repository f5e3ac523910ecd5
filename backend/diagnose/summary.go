package diagnose

import (
	"cmp"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// summarize derives the summary. What the timeline does not settle stays as the
// sender gave it.
func (d *drop) summarize() reconnect.Summary {
	began := d.began()
	if outcome, reason := d.outcome(); outcome != reconnect.OutcomeUnknown {
		d.Outcome, d.Reason = outcome, reason
	}
	d.Outcome = cmp.Or(d.Outcome, reconnect.OutcomeUnknown)
	d.At = cmp.Or(began.Time(), d.firstReturn().Time(), d.At, d.lastSign().Time())
	d.Cause = cmp.Or(d.old.Ended.Why(), d.Cause)
	d.Gap = cmp.Or(elapsed(began, d.firstReturn()), d.Gap)
	d.Noticed = cmp.Or(d.noticed(), d.Noticed)
	d.TokenAge = cmp.Or(d.tokenAge(), d.TokenAge)
	d.SlotHeld = cmp.Or(d.slotHeld(), d.SlotHeld)
	return d.Summary
}

// lastSign dates a report in which the player neither dropped nor came back.
func (d *drop) lastSign() *timeline.Entry {
	if len(d.foreign) > 0 {
		return d.foreign[0].Arrival()
	}
	if len(d.Entries) > 0 {
		return &d.Entries[len(d.Entries)-1]
	}
	return nil
}

func (d *drop) outcome() (reconnect.Outcome, reconnect.Reason) {
	last, holder := d.last, d.holder()
	ending := cmp.Or(holder.Released.Why(), holder.Ended.Why())
	switch {
	case last.Refused != nil:
		return reconnect.OutcomeRefused, last.Refused.Reason
	case last.Opened.Is(reconnect.Joined):
		return reconnect.OutcomeStartedOver, ""
	case last.Opened != nil && d.caughtUp(last):
		return reconnect.OutcomeResumed, ""
	case last.Resume() && last.Opened == nil:
		return reconnect.OutcomeUnknown, ""
	case final(ending) && ending != reconnect.Left:
		return reconnect.OutcomeEnded, ending
	case holder.Released != nil:
		return reconnect.OutcomeNeverReturned, holder.Released.Reason
	case len(d.foreign) == 0 || len(d.returns) > 0:
		return reconnect.OutcomeUnknown, ""
	case d.old.Loss() == nil:
		return reconnect.OutcomeNoDrop, d.foreign[len(d.foreign)-1].Refused.Reason
	default:
		// The player is away and nobody else tried, so the bad token was theirs.
		return reconnect.OutcomeRefused, d.foreign[len(d.foreign)-1].Refused.Reason
	}
}

// caughtUp reports whether an accepted resume went through. Acceptance is
// enough from a sender that reports no synced, unless the link broke again.
func (d *drop) caughtUp(s *timeline.Session) bool {
	if s.Synced != nil {
		return true
	}
	reportsSync := slices.ContainsFunc(d.Sessions, func(other *timeline.Session) bool { return other.Synced != nil })
	brokeAgain := d.CutShort(s, nil) && !s.Loss().Reason.GoodCause() && !s.KilledWithPrevious() && !s.ReleasedWhileOpen()
	return !reportsSync && !brokeAgain
}

// noticed is how long the server took to learn of the drop, from its own
// timeout or from the player's return.
func (d *drop) noticed() *reconnect.Millis {
	began := d.began()
	if began == d.old.Ended || (d.old.Ended == nil && d.old.Listed == nil && d.old.Unlisted == nil) {
		return nil
	}
	return elapsed(began, timeline.Earliest(d.old.Ended, d.firstReturn()))
}

// token is the one that a return presented, else the last that the old session got.
func (d *drop) token(s *timeline.Session) reconnect.Token {
	token := d.Describe(s.Presented())
	if token.IssuedAt.IsZero() && token.ExpiresAt.IsZero() {
		last := timeline.Granted(d.LastGrant(d.old, d.At))
		if token.Fingerprint == "" || last.Fingerprint == "" {
			return last
		}
	}
	return token
}

func (d *drop) tokenAge() *reconnect.Millis {
	if d.Outcome == reconnect.OutcomeNoDrop {
		return nil
	}
	first := d.last
	if len(d.returns) > 0 {
		first = d.returns[0]
	}
	age := since(d.token(first).IssuedAt, d.At)
	if age != nil {
		*age = max(*age, 0) // a server dates a drop from the last word it heard
	}
	return age
}

func (d *drop) slotHeld() *bool {
	switch d.Outcome {
	case reconnect.OutcomeResumed:
		return new(true)
	case reconnect.OutcomeRefused, reconnect.OutcomeStartedOver:
	default:
		return nil
	}
	holder, late := d.holder(), d.lateBy()
	switch {
	case d.Reason == reconnect.GraceExpired || final(d.Reason):
		return new(false)
	case d.Reason == reconnect.AlreadyConnected:
		return new(true)
	case holder.Released.Before(d.last.Arrival()):
		return new(false)
	case d.last.Arrival().Before(holder.Ended) || d.last.Arrival().Before(holder.Released):
		return new(true)
	case holder.Ended.Is(reconnect.Closed) && d.Outcome == reconnect.OutcomeStartedOver && orZero(late) <= 0:
		return new(false) // no grace period ever began
	case late != nil:
		return new(*late <= 0)
	default:
		return nil
	}
}
