package logs

import (
	"cmp"
	"maps"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Summary is what the drops of a log come to.
type Summary struct {
	Grace    reconnect.Millis // zero if nobody stated one
	Sessions int              // that opened
	Ends     int              // of sessions, for any reason
	Drops    int

	Causes   map[reconnect.Reason]int
	Outcomes map[reconnect.Outcome]int
	Promises map[reconnect.Promise]*PromiseCount
	// Undated counts the gaps that run from when the server noticed, as the log does not date the drop itself.
	Undated int
	Late    int // came back after the grace period

	gaps   []reconnect.Millis
	issues map[reconnect.FindingName]*Issue
}

// PromiseCount says in how many drops a promise had each standing.
type PromiseCount struct {
	Drops    map[reconnect.Standing]int
	Unproven reconnect.Report // the first drop that left it so
}

// Issue is the drops that share a finding.
type Issue struct {
	reconnect.Finding // of the example
	Drops             int
	Example           reconnect.Report
}

func newSummary(grace reconnect.Millis) *Summary {
	return &Summary{
		Grace: grace, Causes: map[reconnect.Reason]int{}, Outcomes: map[reconnect.Outcome]int{},
		Promises: map[reconnect.Promise]*PromiseCount{}, issues: map[reconnect.FindingName]*Issue{},
	}
}

func (s *Summary) noteEvents(events []reconnect.Event) {
	for i := range events {
		switch events[i].Step {
		case reconnect.Joined, reconnect.Returned, reconnect.Accepted:
			s.Sessions++
		case reconnect.Held, reconnect.Closed:
			s.Ends++
		}
	}
}

func (s *Summary) noteReport(report *reconnect.Report) {
	s.Drops++
	s.Causes[report.Cause]++
	s.Outcomes[report.Outcome]++
	if report.Gap != nil {
		s.gaps = append(s.gaps, *report.Gap)
		if s.Grace > 0 && *report.Gap-*cmp.Or(report.Noticed, new(reconnect.Millis)) > s.Grace {
			s.Late++
		}
		if !slices.ContainsFunc(report.Timeline, func(e reconnect.Event) bool { return e.Step == reconnect.Dropped }) {
			s.Undated++
		}
	}
	for _, finding := range report.Findings {
		if s.issues[finding.Name] == nil {
			s.issues[finding.Name] = &Issue{Finding: finding, Example: *report}
		}
		s.issues[finding.Name].Drops++
	}
	for promise, standing := range report.Promises.All() {
		if s.Promises[promise] == nil {
			s.Promises[promise] = &PromiseCount{Drops: map[reconnect.Standing]int{}}
		}
		count := s.Promises[promise]
		if count.Drops[standing]++; standing == reconnect.Unproven && count.Drops[standing] == 1 {
			count.Unproven = *report
		}
	}
}

// Issues lists bugs first, and the commonest first within a class.
func (s *Summary) Issues() []*Issue {
	gravity := []reconnect.Class{
		reconnect.ClassBug, reconnect.ClassOutage, reconnect.ClassTuning, reconnect.ClassReview, reconnect.ClassIntended,
	}
	return slices.SortedFunc(maps.Values(s.issues), func(a, b *Issue) int {
		return cmp.Or(slices.Index(gravity, a.Class)-slices.Index(gravity, b.Class), b.Drops-a.Drops, cmp.Compare(a.Name, b.Name))
	})
}

// Gaps lists how long each player who came back was away, shortest first.
func (s *Summary) Gaps() []reconnect.Millis {
	slices.Sort(s.gaps)
	return s.gaps
}
