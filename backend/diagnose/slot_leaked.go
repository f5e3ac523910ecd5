package diagnose

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// slotLeaked: an absent player's slot outlived its grace period.
var slotLeaked = rule{
	Rule: Rule{
		Name: reconnect.FoundSlotLeaked, Class: reconnect.ClassBug, Promise: reconnect.PromiseHeld,
		Title: "Slot held too long",
	},
	needs: seenHold | seenRelease | seenGrace,
	check: findSlotLeaked,
}

func findSlotLeaked(d *drop) {
	for _, s := range d.Sessions {
		grace := s.Grace(d.Policy)
		start, lead := d.absenceOf(s)
		if start == nil || grace == 0 || grace == reconnect.Forever {
			continue
		}
		proof := s.Released
		if next := s.Next; next != nil && next.Entrance() == timeline.Resumed && next.Opened.Is(reconnect.Accepted) &&
			!next.Opened.Inferred {
			proof = next.Arrival()
		}
		if last := d.Last; proof == nil && last.Previous == s && last.Refused != nil && slices.Contains(last.Refused.Active, s.ID) {
			proof = last.Refused
		}
		if proof == nil || proof.Inferred {
			continue
		}
		if start = d.latestHold(start, proof); start == nil {
			continue
		}
		grace = cmp.Or(start.Grace, grace) // a later hold may give more time
		lasted, _ := timeline.Between(start, proof)
		over := lasted - lead - grace.Duration()
		if over-timeline.Doubt(start, proof) < leakAllowance(grace) {
			continue
		}
		fix := "Start a timer at each hold that releases the slot. If slots are meant to be held for longer, " +
			"or until the match ends, make the policy say so."
		if proof.Reason == reconnect.GraceExpired {
			fix = "Release the slot when its grace period ends. If the server's is meant to be longer, make the policy say so."
		}
		d.found(proof, fix, "The slot was still there %s after its %s grace period had run out.",
			reconnect.MillisOf(over), grace).Over = new(reconnect.MillisOf(over))
		return
	}
}

// absenceOf is the step from which a session's slot was waiting for its player, and
// how much later than that step the server may have known.
func (d *drop) absenceOf(s *timeline.Session) (*timeline.Entry, time.Duration) {
	switch {
	case s.Held() != nil:
		return s.Held(), 0
	case s.Ended != nil && s.Ended.FromServer() && s.Ended.Reason != "" && !s.Ended.Reason.GoodCause():
		return s.Ended, 0
	case s.Ended == nil && d.Policy.HeartbeatTimeout > 0:
		return s.Detected, d.Policy.HeartbeatTimeout.Duration()
	default:
		return nil, 0
	}
}

// latestHold allows for a resume that was not reported: it moves the start of an absence
// to any later hold, and gives nil if the player showed any other sign of being in.
func (d *drop) latestHold(start, until *timeline.Entry) *timeline.Entry {
	present := false
	for i := start.Index + 1; i < until.Index; i++ {
		switch entry := &d.Entries[i]; entry.Step {
		case reconnect.Held:
			start, present = entry, false
		case reconnect.Detected:
			if start.Is(reconnect.Detected) {
				start, present = entry, false
			}
		case reconnect.TokenIssued, reconnect.Restored, reconnect.Synced, reconnect.Playing, reconnect.Returned,
			reconnect.Dropped, reconnect.Closed:
			elsewhere := entry.Owner.Entrance() == timeline.Fresh && entry.Owner != start.Owner
			since := timeline.Echo // another witness may be that late with the same drop
			if entry.Is(reconnect.Restored) || entry.Is(reconnect.Synced) {
				since = timeline.Slack
			}
			present = present || !elsewhere && timeline.Over(start, entry, since) && timeline.Over(entry, until, timeline.Echo)
		case reconnect.Attempted:
			present = present || entry.Owner.Answer() == nil
		}
	}
	if present {
		return nil
	}
	return start
}

// leakAllowance is how far past its grace period a slot has leaked.
func leakAllowance(grace reconnect.Millis) time.Duration {
	return max(grace.Duration()/10, timeline.SweepDelay)
}
