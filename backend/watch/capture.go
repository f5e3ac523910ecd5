package watch

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const (
	syncWait = 5 * time.Second // for synced, before an accepted resume is stored without it
	eventLag = 5 * time.Second // allowed for an event to arrive after its deadline
)

// Capture is the diagnosed report of one drop.
type Capture struct {
	reconnect.Report

	// Due is when the drop's next step is overdue, by the sender's clock. It is
	// zero if the drop already has an outcome worth storing.
	Due time.Time
}

// Draft is a drop as its player's own events show it, before it is stamped and diagnosed.
type Draft struct {
	report   reconnect.Report
	nearby   []reconnect.Terms // others that the server may have been using
	unsynced bool              // the source reports synced, and has not for this drop
	last     time.Time         // of its last step
}

// Draft gives one of the reading's drops, or nil if it has no such drop.
func (r *Reading) Draft(id string) *Draft {
	for _, m := range r.matches {
		for _, e := range m.episodes {
			if e.report.ID == id {
				return r.draft(e)
			}
		}
	}
	return nil
}

func (r *Reading) draft(e *episode) *Draft {
	synced := slices.ContainsFunc(e.entries, func(entry *timeline.Entry) bool {
		return entry.Owner != e.origin &&
			entry.Owner.Synced != nil
	})
	draft := &Draft{report: e.report, unsynced: r.awaitsSynced && !synced, last: e.last().At}
	draft.report.Timeline = slices.AppendSeq(make([]reconnect.Event, 0, len(e.support)+len(e.entries)), e.timeline)
	if r.source.NearbyTerms != nil {
		draft.nearby = r.source.NearbyTerms(e.graceFrom(), draft.report.Attributes)
	}
	return draft
}

// Capture stamps and diagnoses the drop.
func (d *Draft) Capture(stamps Stamps) Capture {
	report := d.report
	stamps.fill(&report)
	capture := Capture{Report: diagnose.Diagnose(report)}
	// Near a change of policy, a fault counts only if it is one under each of them.
	for _, report.Policy = range d.nearby {
		if faults(capture.Report) > 0 {
			if other := diagnose.Diagnose(report); faults(other) < faults(capture.Report) {
				capture.Report = other
			}
		}
	}
	switch {
	case capture.Outcome == reconnect.OutcomeUnknown:
		capture.Due = d.last.Add(min(longestWait(capture.Policy), lateReturn))
	case capture.Outcome == reconnect.OutcomeResumed && d.unsynced:
		capture.Due = d.last.Add(syncWait)
	}
	return capture
}

// faults counts the findings that blame the game.
func faults(report reconnect.Report) (count int) {
	for _, finding := range report.Findings {
		if finding.Class == reconnect.ClassBug || finding.Name == reconnect.FoundUnexplained {
			count++
		}
	}
	return count
}

// longestWait is how long a drop may pass in silence before its next event is overdue.
func longestWait(terms reconnect.Terms) time.Duration {
	terms = terms.Or(reconnect.DefaultPolicy().Terms)
	return (terms.HeartbeatTimeout + terms.Grace).Duration() + eventLag
}
