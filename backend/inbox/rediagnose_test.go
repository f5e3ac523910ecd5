package inbox_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
)

func TestTheReportsOfRelease1ShowTheirPromises(t *testing.T) {
	f := openRelease(t, releasesDir+"/1.0.0.db.gz")
	var withTimelines int
	for _, listed := range f.all() {
		if report := f.report(listed.ID); len(report.Timeline) > 0 {
			withTimelines++
			assert.NotZero(t, report.Promises, report.ID)
		}
	}
	assert.Positive(t, withTimelines)
	assert.NotEmpty(t, f.players("kept:admitted"))
}

func TestAnOutdatedAnswerIsCorrectedUnlessItWasTriaged(t *testing.T) {
	f := newFixture(t)
	stored := func(player, script string, finding reconnect.FindingName) {
		report := cleanDrop(player, noon().Add(time.Minute))
		report.Policy, report.Timeline = reconnect.DefaultPolicy().Terms, timelinetest.Events(t, script)
		report.Findings, report.Promises = []reconnect.Finding{{Name: finding, Class: reconnect.ClassBug}}, reconnect.Promises{}
		f.capture(report)
	}
	const refused = "60 held s1 timeout; 63 refused s2 grace_expired; 120 released - grace_expired"
	stored("ana", refused, reconnect.FoundGraceExpired)
	stored("triaged", refused, reconnect.FoundTokenBurned)
	stored("unstated", "60 held s1 timeout; 70 released - grace_expired", reconnect.FoundSlotReleasedEarly)
	f.exec(`INSERT INTO issue_notes (issue, at, author, action, build, text)
		SELECT id, 1, 'dee', 'noted', '', 'Seen' FROM issues WHERE finding = 'token_burned'`)
	f.exec("INSERT INTO outdated_reports SELECT report FROM timelines")

	require.NoError(t, f.data.Inbox.Rediagnose(t.Context()))
	assert.Equal(t, []string{"ana"}, f.players("finding:refused_while_held"))
	assert.Equal(t, []string{"triaged"}, f.players("finding:token_burned"))
	assert.ElementsMatch(t, []string{"ana", "triaged"}, f.players("broken:admitted"))
	assert.Empty(t, f.players("finding:slot_released_early"))
	assert.Empty(t, f.column("SELECT 'row' FROM outdated_reports"))
}
