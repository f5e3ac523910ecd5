package sample_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/tuning"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestASimulatedDayGivesAdviceAndShowsWhereItsBugsAre(t *testing.T) {
	c := consoletest.Start(t)
	consoletest.Call[any](c.Client, "POST /simulated-day", nil)
	assert.Equal(t, http.StatusConflict, c.Do("POST /simulated-day", nil).Status)

	view := consoletest.Call[tuning.View](c.Client, "GET /sources/simulated-day/tuning", nil)
	assert.Empty(t, view.Caveats)
	require.NotEmpty(t, view.Advice)
	assert.Greater(t, view.Advice[0].Terms.Grace, view.Now.Grace)

	where := map[reconnect.FindingName]string{}
	for _, issue := range consoletest.Call[consoletest.List[inbox.Issue]](c.Client, "GET /issues?q=class:bug", nil).Items {
		if len(issue.Concentration) > 0 {
			where[issue.Finding] = issue.Concentration[0].Query
		} else if _, placed := where[issue.Finding]; !placed {
			where[issue.Finding] = ""
		}
	}
	assert.Equal(t, map[reconnect.FindingName]string{
		reconnect.FoundStaleRestore: "build:1.5.0", reconnect.FoundDuplicateSession: "region:asia",
	}, where)
}
