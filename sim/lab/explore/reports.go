package explore

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// checkReports holds the watcher and the diagnosis to account.
func (v *Verdict) checkReports() {
	reported := map[string]int{} // by the session that dropped
	for _, report := range v.Result.Reports {
		if report.Outcome == reconnect.OutcomeUnknown {
			v.breaks(ReportedOnce, "%s's report at %s has no outcome", report.Player, reconnect.Between(scenario.Epoch(), report.At))
		}
		for _, event := range report.Timeline {
			if event.Step == reconnect.Dropped {
				reported[event.Session]++
			}
		}
	}
	for _, event := range v.Result.Events {
		if count := reported[event.Session]; event.Step == reconnect.Dropped && count != 1 {
			v.breaks(ReportedOnce, "the drop of %s's %s is in %d reports", event.Player, event.Session, count)
		}
	}
	for _, failure := range v.Result.Failures {
		v.breaks(NoFalseAlarm, "%s", failure)
	}
	for _, report := range v.Result.Reports {
		if unproven := report.Promises.With(reconnect.Unproven); len(unproven) > 0 {
			at := reconnect.Between(scenario.Epoch(), report.At)
			v.breaks(AllProved, "%s's report at %s leaves %v unproven", report.Player, at, unproven)
		}
	}
}
