package sample

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// A browser test runs the whole day, which is slow under the race detector.
func TestAMatchShowsOnlyTheBugsOfItsBuildAndRegion(t *testing.T) {
	for number, want := range map[int][]reconnect.FindingName{
		0: nil, 1: nil, 4: {reconnect.FoundDuplicateSession}, 27: {reconnect.FoundStaleRestore},
	} {
		events, err := playMatch(number, time.Date(2027, 1, 2, 12, 0, 0, 0, time.UTC))
		require.NoError(t, err)
		reports := scenario.Scenario{}.Judge(events).Reports
		require.NotEmpty(t, reports)
		var bugs []reconnect.FindingName
		for _, report := range reports {
			for _, finding := range report.Findings {
				if finding.Class == reconnect.ClassBug && !slices.Contains(bugs, finding.Name) {
					bugs = append(bugs, finding.Name)
				}
			}
		}
		assert.Equal(t, want, bugs, "match %d", number)
	}
}
