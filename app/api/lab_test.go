package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

type labCase struct {
	ID, Group  string
	LastResult *settings.CaseResult `json:"last_result"`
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

func TestASavedCaseThatNoLongerParsesFailsAlone(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	id, err := c.Settings.SaveCase(t.Context(), settings.Case{YAML: "steps: [{at: 2s, fault: earthquake}]"})
	require.NoError(t, err)

	for _, route := range []string{"GET /lab/cases", "POST /lab/results?id=" + id} {
		first := consoletest.Call[consoletest.List[labCase]](c.Client, route, nil).Items[0]
		require.Equal(t, id, first.ID)
		assert.Contains(t, first.LastResult.Failures[0], `line 1: there is no fault "earthquake"`, route)
	}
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
