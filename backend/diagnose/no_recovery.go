package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// noRecovery: the player was treated as new while their slot should have stood.
var noRecovery = rule{
	Rule: Rule{
		Name: reconnect.FoundNoRecovery, Class: reconnect.ClassBug, Promise: reconnect.PromiseAdmitted,
		Title: "Returning player treated as new",
	},
	needs: seenOpening | seenEnd,
	check: findNoRecovery,
}

func findNoRecovery(d *drop) {
	old, fresh := d.LastHolder(), d.Last
	if d.Outcome != reconnect.OutcomeStartedOver || !d.backInTime() {
		if fresh = d.earlierStartOver(); fresh == nil {
			return
		}
		old = fresh.Previous
	}
	fix := "Look a returning player up by their token and give them their slot back, " +
		"even if the server has not noticed the drop yet."
	switch {
	case old.Held().Before(fresh.Arrival()):
		fix = "Have the client come back with its token, and have the server look the held slot up by it before it makes " +
			"a new one."
	case old.Ended.Before(fresh.Arrival()) && old.Ended.FromServer():
		fix = "Hold a dropped player's slot for a grace period, and give it back when they return with their token."
	}
	ghost := positive(timeline.Elapsed(fresh.Opened, old.Ended))
	d.found(fresh.Opened, fix, "The player came back%s, in time to resume, and was treated as new%s.",
		clause(" after %s", d.Away(fresh)), clause(", while their old session lingered for %s", ghost)).Ghost = ghost
}

// earlierStartOver finds a new slot, taken while the old one was held, whose own drop the timeline goes on to.
func (d *drop) earlierStartOver() *timeline.Session {
	for _, s := range d.Returns {
		old := s.Previous
		if s.Entrance() == timeline.Fresh && s.Next != nil && s.Next.Resume() && s.Held() != nil &&
			old != nil && old.Held().Before(s.Opened) && d.HeldAt(old, s.Opened) {
			return s
		}
	}
	return nil
}

// backInTime reports whether a player who started over is known to have done so
// before the grace period ran out or began.
func (d *drop) backInTime() bool {
	old, last := d.LastHolder(), d.Last
	asked := last.Attempted != nil || last.Opened != nil && !last.Opened.Is(reconnect.Joined)
	switch {
	case old.Listed != nil || old.Outlived():
		return true
	case len(d.Timeline) > 0 && old.Dropped == nil && old.Detected == nil && old.Held() == nil && !asked:
		return false // joins and closes alone do not show that anyone tried to resume
	case old.Released != nil && old.Released.Reason != reconnect.Replaced && !timeline.Precedes(last.Arrival(), old.Released):
		return false
	case old.Ended != nil && old.Held() == nil && !d.HasReasons:
		return false // it may have been a leave or a kick
	case d.LateBy(last) != nil:
		return d.InTime(last)
	case d.SlotHeld != nil && *d.SlotHeld:
		return true
	default:
		// With no grace period stated or begun, only a client that asked to resume shows that one was expected.
		return old.Ended.Is(reconnect.Closed) && old.Ended.FromServer() && last.Attempted != nil
	}
}
