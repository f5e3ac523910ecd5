package diagnose

import (
	"cmp"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// unexplained: the player came back in time and did not get to play, and no rule before this one says why.
var unexplained = rule{
	Rule: Rule{
		Name: reconnect.FoundUnexplained, Class: reconnect.ClassReview,
		Title: "Back in time, and not playing",
	},
	needs: seenAttempt | seenGrace,
	check: findUnexplained,
}

func findUnexplained(d *drop) {
	last, holder := d.Last, d.LastHolder()
	if slices.ContainsFunc(d.Findings, explainsFailure) || d.Reason.GoodCause() || holder.FinishedBy(last.Refused) {
		return
	}
	switch {
	case d.Outcome == reconnect.OutcomeStuck:
		d.found(cmp.Or(last.Loss(), last.Opened), "Look at the client's log from the moment it was let in.",
			"The player was let back in%s and never got to play. The evidence does not show why.", clause(" after %s", d.Gap))
	case d.Outcome == reconnect.OutcomeRefused && !blamesToken(d.Reason):
		if s := cmp.Or(d.RefusedWhileHeld(), d.triedInTime()); s != nil {
			d.found(cmp.Or(s.Refused, s.Attempted), d.unexplainedRefusalFix(s),
				"The player came back in time%s and was refused%s. The evidence does not show why.",
				clause(", after %s,", d.Away(s)), because(cmp.Or(s.Refused.Why(), d.Reason)))
		}
	case last.Attempted != nil && last.Answer() == nil && last.Attempted.FromServer() && d.HeldAt(holder, last.Attempted) &&
		timeline.SurelyOver(last.Attempted, holder.Released, timeline.SweepDelay) && !holder.Released.Reason.GoodCause():
		d.found(last.Attempted, "Look at what the server did with this attempt. Every attempt should be accepted or refused.",
			"The player came back in time%s and their slot was released with no answer on record.",
			clause(", after %s,", d.Away(last)))
	case last.Opened != nil && last.Playing == nil && len(last.Stalls) > 0 && last.Dropped == nil && last.Ended != nil &&
		timeline.Over(last.Opened, last.Stalls[len(last.Stalls)-1], timeline.StallSpan):
		stall := last.Stalls[len(last.Stalls)-1]
		if !timeline.SurelyOver(last.Opened, stall, timeline.StallSpan) {
			d.found(stall, "Send stalled again for as long as it lasts, and Rejoin can tell whatever the clocks say.",
				"The player was let back in, and the client stalled. The two clocks cannot show which came first.")
			return
		}
		d.found(stall, "Send dropped, dated when the client was last heard, "+
			"and Rejoin can tell a dead link from a frozen game.",
			"The player was let back in and nothing that they did took effect. "+
				"The evidence does not show whether the link was up.")
	}
}

func explainsFailure(finding reconnect.Finding) bool {
	switch finding.Name {
	case reconnect.FoundLateDetection, reconnect.FoundTimeoutTooShort, reconnect.FoundSlotLeaked, reconnect.FoundMassDrop,
		reconnect.FoundFixedAgeCuts:
		return false
	default:
		return true
	}
}

// unexplainedRefusalFix asks only for what the timeline lacks.
func (d *drop) unexplainedRefusalFix(s *timeline.Session) string {
	switch from := d.From(s); {
	case from.Ended.Is(reconnect.Closed) && from.Ended.FromServer():
		return "The server closed the session and began no hold. Have it hold the slot, or make the policy say what it does."
	case from.Held() == nil && from.Released == nil:
		return "Check that the policy states the grace period that the server uses. Send held and released, " +
			"and Rejoin can tell whether the slot was there."
	case !d.HasReasons:
		return "Send a reason on refused and released, and Rejoin can tell whether there was a good cause."
	default:
		return "Look at the server's log of this attempt."
	}
}
