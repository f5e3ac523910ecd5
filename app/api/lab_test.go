package api_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/lab"
)

type labCase struct {
	ID, Group, YAML, ETag string
	LastResult            *settings.CaseResult `json:"last_result"`
}

func TestASavedCaseKeepsItsLastResultUntilItIsEdited(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	failing := map[string]string{"yaml": "bugs: [no_resume]\nsteps: [{at: 2s, player: ana, fault: cut}]"}
	id := consoletest.Call[labCase](c.Client, "POST /lab/cases", failing).ID
	consoletest.Call[any](c.Client, "POST /lab/results?id="+id, nil)

	c = c.Restart()
	first := func() labCase {
		return consoletest.Call[consoletest.List[labCase]](c.Client, "GET /lab/cases", nil).Items[0]
	}
	require.Equal(t, id, first().ID)
	assert.Contains(t, first().LastResult.Failures[0], "unexpected no_recovery")

	mistyped := c.Do("PUT /lab/cases/"+id, map[string]string{"yaml": "steps: [{at: 2s, fault: cutt}]"})
	assert.Equal(t, http.StatusUnprocessableEntity, mistyped.Status)
	assert.NotNil(t, first().LastResult)

	consoletest.Call[any](c.Client, "PUT /lab/cases/"+id, map[string]string{"yaml": "steps: [{at: 2s, fault: cut}]"})
	assert.Nil(t, first().LastResult)
	consoletest.Call[any](c.Client, "DELETE /lab/cases/"+id, nil)
	assert.NotEqual(t, "saved", first().Group)
}

func TestASaveFromAnOutdatedCopyOverwritesNothing(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	named := func(name string) map[string]string {
		return map[string]string{"yaml": "steps: [{fault: cut}]\nname: " + name}
	}
	opened := consoletest.Call[labCase](c.Client, "POST /lab/cases", named("first"))
	put, get := "PUT /lab/cases/"+opened.ID, "GET /lab/cases/"+opened.ID

	assert.Equal(t, http.StatusOK, c.Do(put, named("theirs"), "If-Match", opened.ETag).Status)
	assert.Equal(t, http.StatusPreconditionFailed, c.Do(put, named("mine"), "If-Match", opened.ETag).Status)
	stored := consoletest.Call[labCase](c.Client, get, nil)
	assert.Contains(t, stored.YAML, "theirs")
	assert.Equal(t, http.StatusOK, c.Do(put, named("both"), "If-Match", stored.ETag).Status)
	assert.Equal(t, http.StatusNotFound, c.Do("PUT /lab/cases/cut", named("mine"), "If-Match", stored.ETag).Status)
}

type labRun struct {
	YAML    string
	Gap     lab.Gap
	Endings []lab.SharedEnding
	Reports []reconnect.Report
}

func TestACrowdOfResumesHidesNeitherARefusalNorTheGapsReport(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	var text strings.Builder
	text.WriteString("policy: {grace: 3s}\nsteps:\n  - {at: 9s, player: ana, fault: cut} # the gap\n")
	text.WriteString("  - {at: 8s, player: ben, fault: cut, for: 5s}\n")
	for i := range 100 {
		fmt.Fprintf(&text, "  - {at: 1s, player: p%d, fault: cut, for: 1s}\n", i)
	}
	run := consoletest.Call[labRun](c.Client, "POST /lab/runs",
		map[string]any{"yaml": text.String(), "variation": lab.Variation{Gap: 1500}})

	assert.Contains(t, run.YAML, "fault: cut, for: 1.5s} # the gap")
	assert.EqualValues(t, 1500, run.Gap.For)
	assert.Equal(t, reconnect.OutcomeRefused, run.Endings[0].Outcome)
	assert.Equal(t, []string{"ben"}, run.Endings[0].Players)
	require.Len(t, run.Reports, 100)
	assert.Equal(t, "ben", run.Reports[98].Player)
	gaps := slices.IndexFunc(run.Reports, func(r reconnect.Report) bool { return r.ID == run.Gap.Report })
	assert.Equal(t, "ana", run.Reports[gaps].Player)
}

func TestASavedCaseThatNoLongerParsesFailsAlone(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	id, err := c.Settings.AddCase(t.Context(), settings.Case{YAML: "steps: [{at: 2s, fault: earthquake}]"})
	require.NoError(t, err)

	for _, route := range []string{"GET /lab/cases", "POST /lab/results?id=" + id} {
		first := consoletest.Call[consoletest.List[labCase]](c.Client, route, nil).Items[0]
		require.Equal(t, id, first.ID)
		assert.Contains(t, first.LastResult.Failures[0], `line 1: there is no fault "earthquake"`, route)
	}
}

func TestAScenarioPlaysInLiveWithItsOldToken(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	const text = `{token_age: 2h, policy: {token_lifetime: 1h, token_renew: 3h}, steps: [{at: 300ms, fault: cut, for: 100ms}]}`
	match := consoletest.Call[struct{ Match string }](c.Client, "POST /lab/performances", map[string]string{"yaml": text}).Match
	assert.Equal(t, reconnect.TokenExpired, c.Await("outcome:refused match:"+match).Reason)
}

func TestAScenarioPlaysInLiveUnderItsOwnPolicy(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	match := consoletest.Call[struct{ Match string }](c.Client, "POST /lab/performances",
		map[string]string{"yaml": "policy: {grace: 100ms}\nsteps: [{at: 200ms, player: ana, fault: cut, for: 1500ms}]"}).Match

	var reports []reconnect.Report
	consoletest.Until(t, "the late return is stored", func() bool {
		reports = consoletest.Call[consoletest.List[reconnect.Report]](c.Client, "GET /reports?q=outcome:refused+match:"+match, nil).Items
		return len(reports) > 0
	})
	assert.Equal(t, reconnect.GraceExpired, reports[0].Reason)
	assert.EqualValues(t, 100, reports[0].Policy.Grace)
	assert.Equal(t, reconnect.DefaultPolicy(), consoletest.Call[reconnect.Policy](c.Client, getPolicy, nil))
}
