package lab

import (
	"context"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// AsCase makes a scenario expect the right behaviour: each player ends as on the
// correct server, and each promise that the run's reports break is kept. It fails
// for as long as the mistake is there, be that a planted bug or a term of its policy.
func AsCase(ctx context.Context, s scenario.Scenario, reports []reconnect.Report) (scenario.Scenario, error) {
	correct := reports
	if len(s.Bugs) > 0 {
		mended := s
		mended.Bugs = nil
		result, err := scenario.Run(ctx, mended)
		if err != nil {
			return s, err
		}
		correct = result.Reports
	}
	written := s.Expect
	s.Expect = map[string]scenario.Expectation{}
	for _, player := range s.Cast() {
		_, isWritten := written[player]
		if got, right := reportsOf(player, reports), reportsOf(player, correct); isWritten || len(got)+len(right) > 0 {
			s.Expect[player] = withWhatHolds(expectation(got, right, len(s.Bugs) > 0), written[player], right)
		}
	}
	return s, nil
}

func expectation(got, right []reconnect.Report, planted bool) scenario.Expectation {
	observed := scenario.Observed(right)
	expected := scenario.Expectation{Outcome: observed.Outcome, Reason: observed.Reason}
	for _, promise := range reconnect.AllPromises {
		// Taking the planted bugs out must be enough to pass.
		mendable := !planted || slices.Contains(observed.Kept, promise)
		if mendable && scenario.AnyIs(got, promise, reconnect.Broken) {
			expected.Kept = append(expected.Kept, promise)
		}
	}
	if !planted && len(expected.Kept) > 0 {
		// The policy is at fault, and under a better one the drop may end otherwise.
		expected.Outcome, expected.Reason = "", ""
	}
	return expected
}

// withWhatHolds adds the findings and promises that someone wrote, where the correct server still gives them.
func withWhatHolds(expected, written scenario.Expectation, right []reconnect.Report) scenario.Expectation {
	observed := scenario.Observed(right)
	for _, name := range written.Findings {
		if slices.Contains(observed.Findings, name) {
			expected.Findings = append(expected.Findings, name)
		}
	}
	for _, promise := range written.Kept {
		if slices.Contains(observed.Kept, promise) && !slices.Contains(expected.Kept, promise) {
			expected.Kept = append(expected.Kept, promise)
		}
	}
	return expected
}

func reportsOf(player string, reports []reconnect.Report) []reconnect.Report {
	return slices.DeleteFunc(slices.Clone(reports), func(r reconnect.Report) bool { return r.Player != player })
}
