package api_test

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/session"
)

type injectedFault struct {
	activity.Action
	Result hub.FaultResult
}

// inject gives the path of the fault.
func inject(c consoletest.Client, source string, body map[string]any) string {
	path := "/sources/" + source + "/faults"
	return path + "/" + consoletest.Call[struct{ ID string }](c, "POST "+path, body).ID
}

func faultAt(c *consoletest.Console, path string) injectedFault {
	return consoletest.Call[injectedFault](c.Client, "GET "+path, nil)
}

func awaitOver(t *testing.T, c *consoletest.Console, path string) (f injectedFault) {
	t.Helper()
	consoletest.Until(t, "the fault is over", func() bool { f = faultAt(c, path); return f.Result.State == hub.FaultOver })
	return f
}

func TestALongCutHasNoOutcomeUntilItIsCancelledAndKeepsItForGood(t *testing.T) {
	t.Parallel()
	c, bot := withOneBot(t)
	consoletest.Call[any](c.Client, patchPolicy, `{"grace_ms": 1000}`)
	path := inject(c.As(settings.Tester, ""), "sim", map[string]any{"player": bot.ID, "fault": "cut", "for_ms": 600_000})
	report := c.Await("outcome:never_returned")

	running := faultAt(c, path)
	assert.Equal(t, hub.FaultRunning, running.Result.State)
	assert.Equal(t, []hub.FaultDrop{{Player: bot.ID, State: hub.DropOpen, Report: report.ID}}, running.Result.Drops)
	type listed struct {
		StillAway bool `json:"still_away"`
	}
	stillAway := func() []listed {
		found := consoletest.Call[consoletest.List[listed]](c.Client, "GET /reports?q=id:"+report.ID, nil)
		return append(found.Items, consoletest.Call[listed](c.Client, "GET /reports/"+report.ID, nil))
	}
	assert.Equal(t, []listed{{true}, {true}}, stillAway())

	consoletest.Call[any](c.As(settings.Operator, ""), "POST "+path+"/cancel", nil)
	over := awaitOver(t, c, path)
	assert.Equal(t, []string{"tester", "operator"}, []string{over.Author, over.Result.CancelledBy})
	require.Len(t, over.Result.Drops, 1)
	assert.Equal(t, reconnect.OutcomeRefused, over.Result.Drops[0].Outcome)
	assert.Equal(t, []listed{{false}, {false}}, stillAway())
	assert.Equal(t, http.StatusConflict, c.Do("POST "+path+"/cancel", nil).Status)
	whole := consoletest.Call[reconnect.Report](c.Client, "GET /reports/"+report.ID, nil)
	assert.Equal(t, []string{over.FaultID}, activity.FaultIDs(whole.Timeline))

	firstPlayer(t, c, "status=connected")
	lag := inject(c.Client, "sim", map[string]any{"player": bot.ID, "fault": "lag", "for_ms": 600_000, "delay_ms": 1})
	c = c.Restart()
	assert.Equal(t, hub.FaultResult{State: hub.FaultOver, CancelledBy: "a stop of Rejoin", Drops: []hub.FaultDrop{}},
		faultAt(c, lag).Result)
	again := firstPlayer(t, c, "status=connected")
	assert.NotEqual(t, bot.Match, again.Match)
	later := awaitOver(t, c, inject(c.Client, "sim", map[string]any{"player": again.ID, "fault": "cut", "for_ms": 50}))
	assert.NotEqual(t, report.ID, later.Result.Drops[0].Report)
	assert.Equal(t, over, faultAt(c, path))

	require.NoError(t, c.Store.Exec(t.Context(), "DELETE FROM reports WHERE id = ?", report.ID))
	assert.Equal(t, []hub.FaultDrop{{Player: bot.ID, State: hub.DropDeleted}}, faultAt(c, path).Result.Drops)
}

func TestOnlyAFaultThatRunsIsOnRecordAsRunning(t *testing.T) {
	t.Parallel()
	c, bot := withOneBot(t)
	lag := func(ms int) string {
		return inject(c.Client, "sim", map[string]any{"player": bot.ID, "fault": "lag", "for_ms": ms, "delay_ms": 1})
	}
	short, long := lag(1), lag(600_000)
	want := map[string][]string{bot.ID: {faultAt(c, long).FaultID}}
	consoletest.Until(t, "the short fault's end is on record", func() bool {
		running, err := c.Activity.RunningFaults(t.Context(), "sim")
		return err == nil && assert.ObjectsAreEqual(want, running)
	})
	assert.Empty(t, faultAt(c.Restart(), short).Result.CancelledBy)
}

func TestTwoFaultsThroughATapShareTheirDropAndAreCancelledTogether(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	player := playThroughTap(t, c, tapOnSim(c).URL)
	long := map[string]any{"player": player.ID, "fault": "cut", "for_ms": 600_000}
	first, second := inject(c.Client, "staging", long), inject(c.Client, "staging", long)
	assert.Equal(t, hub.FaultRunning, faultAt(c, first).Result.State)

	consoletest.Call[any](c.Client, "POST "+second+"/cancel", nil)
	result := awaitOver(t, c, first).Result
	require.Len(t, result.Drops, 1)
	assert.Equal(t, reconnect.OutcomeResumed, result.Drops[0].Outcome)
	assert.NotEmpty(t, result.CancelledBy)
	assert.Equal(t, result, awaitOver(t, c, second).Result)

	third := inject(c.Client, "staging", long)
	consoletest.Call[any](c.Client, "DELETE /sources/staging/tap", nil)
	assert.Equal(t, "a stop of the tap", faultAt(c, third).Result.CancelledBy)
}

func TestARefusedRecipePlantsNothing(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	ana := playThroughTap(t, c, tapOnSim(c).URL) // unlike the simulation's own bots, she does not join again
	match := firstPlayer(t, c, "status=connected").Match
	earlier := []session.Bug{session.RestoreHeldState}
	require.NoError(t, c.Sim.Plant(match, earlier))
	inject(c.Client, "sim", map[string]any{"player": ana.ID, "fault": "kick"})

	refusal := c.Do("POST /sources/sim/faults", map[string]any{"player": ana.ID, "recipe": "Force a duplicate"})
	assert.Contains(t, refusal.Body, "has no slot")
	assert.Equal(t, earlier, c.Sim.Bugs(match))
	assert.Equal(t, 1, consoletest.Call[consoletest.List[any]](c.Client, "GET /sources/sim/actions", nil).Total)
}

func TestActivityPages(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	for _, what := range []string{"a", "b", "c"} {
		require.NoError(t, c.Activity.RecordAction(t.Context(), "sim", activity.Action{What: what, Match: "m"}, what))
	}
	page := func(query string) consoletest.List[activity.Action] {
		return consoletest.Call[consoletest.List[activity.Action]](c.Client, "GET /sources/sim/actions?limit=2&"+query, nil)
	}
	first := page("")
	last := page("cursor=" + first.Next)
	require.Len(t, first.Items, 2)
	require.Len(t, last.Items, 1)
	assert.Equal(t, []any{"c", 3, "a", ""}, []any{first.Items[0].What, first.Total, last.Items[0].What, last.Next})
	assert.Equal(t, 1, page("player=b").Total)
	require.NoError(t, c.Activity.Erase(t.Context(), "sim", []string{"b"}))
	assert.Zero(t, page("player=b").Total)
}
