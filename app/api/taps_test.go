package api_test

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/taps"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/sim/live"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// tapOnSim puts a tap called staging in front of the console's own simulated server.
func tapOnSim(c *consoletest.Console) taps.Status {
	return consoletest.Call[taps.Status](c.Client, "PUT /sources/staging/tap",
		settings.TapSettings{Upstream: c.SimURL, Protocol: "rejoin", Grace: 45_000})
}

func playThroughTap(t *testing.T, c *consoletest.Console, url string) reconnect.Player {
	t.Helper()
	ctx, leave := context.WithCancel(context.Background())
	left := make(chan struct{})
	go func() {
		defer close(left)
		_, _ = live.Bot{Address: live.Address{URL: url}, Caller: wire.Caller{Player: "ana"}}.Run(ctx)
	}()
	t.Cleanup(func() { leave(); <-left })

	var players []reconnect.Player
	consoletest.Until(t, "the tap has a player", func() bool {
		players = consoletest.Call[consoletest.List[reconnect.Player]](c.Client, "GET /sources/staging/players", nil).Items
		return len(players) == 1
	})
	return players[0]
}

func latestChecklist(c *consoletest.Console) taps.Checklist {
	return consoletest.Call[consoletest.List[taps.Checklist]](c.Client, "GET /sources/staging/checklists", nil).Items[0]
}

func TestATapIsRememberedWithItsPortAndDevices(t *testing.T) {
	c := consoletest.Start(t)
	before := tapOnSim(c)
	consoletest.Call[any](c.Client, "PUT /sources/staging/devices/127.0.0.1", map[string]string{"name": "Pixel"})
	before.Devices = []settings.Device{{Address: "127.0.0.1", Name: "Pixel"}}

	c = c.Restart()
	assert.Equal(t, []taps.Status{before}, c.Taps.List())
	consoletest.Call[any](c.Client, "DELETE /sources/staging/tap", nil)
	assert.Empty(t, c.Restart().Taps.List())
}

func TestABadTapLeavesTheOldOneRunning(t *testing.T) {
	c := consoletest.Start(t)
	before := tapOnSim(c)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()

	for want, tap := range map[string]settings.TapSettings{
		"cannot listen on": {Upstream: c.SimURL, Protocol: "rejoin", Listen: taken.Addr().String()},
		"tcp or udp URL":   {Upstream: "localhost", Protocol: "rejoin"},
		"grace_ms must be": {Upstream: c.SimURL, Protocol: "rejoin", Grace: 1},
	} {
		assert.Contains(t, c.Do("PUT /sources/staging/tap", tap).Body, want)
		assert.Equal(t, []taps.Status{before}, c.Taps.List())
	}
	assert.Contains(t, c.Do("PUT /sources/sim/tap", before.TapSettings).Body, "simulated server's name")
}

func TestAToldGracePeriodIsNotEditableUntilAServerFollowsThePolicy(t *testing.T) {
	c := consoletest.Start(t)
	tapOnSim(c)
	status := c.Do("GET /sources/staging/policy/status", nil).Body
	assert.Contains(t, status, `"grace_ms":45000`)
	assert.Contains(t, status, `"grace_told":true`)
	assert.Equal(t, http.StatusConflict, c.Do("PATCH /sources/staging/policy", `{"grace_ms": 60000}`).Status)
	assert.Equal(t, http.StatusOK, c.Do("PATCH /sources/staging/policy", `{"token_lifetime_ms": 600000}`).Status)
	assert.Equal(t, http.StatusConflict, c.Do("POST /sources/staging/tuning/apply", `{"terms": {"grace_ms": 60000}}`).Status)

	consoletest.Call[any](c.As(settings.Server, "staging"), "GET /sources/staging/policy", nil)
	consoletest.Call[any](c.Client, "PATCH /sources/staging/policy", `{"grace_ms": 60000}`)
	assert.EqualValues(t, 60_000, c.Taps.List()[0].Grace)
	assert.EqualValues(t, 60_000, c.Restart().Taps.List()[0].Grace)
}

func TestAFailedSetUpLeavesNoSource(t *testing.T) {
	c := consoletest.Start(t)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer taken.Close()

	tap := settings.TapSettings{Upstream: c.SimURL, Protocol: "rejoin", Listen: taken.Addr().String()}
	assert.Equal(t, http.StatusConflict, c.Do("PUT /sources/staging/tap", tap).Status)
	assert.Equal(t, http.StatusNotFound, c.Do("GET /sources/staging", nil).Status)
}

func TestATapChangesAPolicyOnlyWhenAsked(t *testing.T) {
	c := consoletest.Start(t)
	consoletest.Call[any](c.Client, "POST /sources", `{"name": "staging"}`)
	consoletest.Call[any](c.Client, "PATCH /sources/staging/policy", `{"grace_ms": 120000}`)
	set := func(more string) int {
		return c.Do("PUT /sources/staging/tap", fmt.Sprintf(`{"upstream": %q, "protocol": "rejoin" %s}`, c.SimURL, more)).Status
	}
	policy := func() string { return c.Do("GET /sources/staging/policy/status", nil).Body }
	before := policy()

	assert.Equal(t, http.StatusConflict, set(`, "grace_ms": 30000`))
	assert.Equal(t, http.StatusOK, set(``))
	assert.Equal(t, http.StatusConflict, set(`, "grace_ms": 30000`))
	assert.Equal(t, before, policy(), "it is as it was, and can still be edited")

	assert.Equal(t, http.StatusOK, set(`, "grace_ms": 30000, "replace_grace": true`))
	assert.Equal(t, http.StatusOK, set(`, "grace_ms": 40000`), "the grace period is now the tap's own")
	assert.Contains(t, policy(), `"grace_ms":40000`)

	consoletest.Call[any](c.As(settings.Server, "staging"), "GET /sources/staging/policy", nil)
	assert.Equal(t, http.StatusConflict, set(`, "grace_ms": 50000`), "a server follows it")
}

func TestATapKeepsADefaultPolicyThatAServerFollows(t *testing.T) {
	c := consoletest.Start(t)
	consoletest.Call[any](c.Client, "POST /sources", `{"name": "staging"}`)
	consoletest.Call[any](c.As(settings.Server, "staging"), "GET /sources/staging/policy", nil)

	tap := settings.TapSettings{Upstream: c.SimURL, Grace: 7000}
	assert.Equal(t, http.StatusConflict, c.Do("PUT /sources/staging/tap", tap).Status)
}

func TestAStartScriptDoesNotUndoALaterPolicy(t *testing.T) {
	c := consoletest.Start(t, func(options *console.Options) {
		options.Tap.Source, options.Tap.Upstream, options.Tap.Grace = "staging", "tcp://127.0.0.1:1", 45_000
	})
	consoletest.Call[any](c.As(settings.Server, "staging"), "GET /sources/staging/policy", nil)
	consoletest.Call[any](c.Client, "PATCH /sources/staging/policy", `{"grace_ms": 120000}`)
	assert.EqualValues(t, 120_000, c.Restart().Taps.List()[0].Grace)
}

func TestSavingATapKeepsItsChecklists(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	status := tapOnSim(c)
	playThroughTap(t, c, status.URL)
	consoletest.Until(t, "the checklist starts", func() bool {
		return c.Do("POST /sources/staging/checklists", `{"player": "ana", "only": ["past_grace"]}`).Status == http.StatusOK
	})

	status.Grace = 50_000
	consoletest.Call[any](c.Client, "PUT /sources/staging/tap", status.TapSettings)
	assert.True(t, latestChecklist(c).Running, "a new grace period needs no restart")

	status.Upstream += "/"
	consoletest.Call[any](c.Client, "PUT /sources/staging/tap", status.TapSettings)
	assert.Equal(t, "the tap was restarted with other settings", latestChecklist(c).Problem)
}

func TestSavingATapInMidFaultBlamesNobody(t *testing.T) {
	c := consoletest.Start(t)
	status := tapOnSim(c)
	join := func() {
		conn, response, err := websocket.DefaultDialer.Dial(status.URL+"?player=ana", nil)
		require.NoError(t, err)
		t.Cleanup(func() { response.Body.Close(); conn.Close() })
		require.NoError(t, conn.WriteJSON(map[string]wire.Type{"type": wire.Join}))
		consoletest.Until(t, "ana is in", func() bool { return c.Taps.List()[0].Health.Joined > 0 })
	}
	join()
	consoletest.Call[any](c.Client, "POST /sources/staging/faults", `{"player": "ana", "fault": "cut", "for_ms": 60000}`)
	status.Upstream += "/"
	consoletest.Call[any](c.Client, "PUT /sources/staging/tap", status.TapSettings)
	join() // afresh, inside the grace period

	require.NoError(t, c.Hub.Flush(t.Context()))
	reports := consoletest.Call[consoletest.List[reconnect.Report]](c.Client, "GET /reports?q=source:staging", nil).Items
	require.Len(t, reports, 1)
	assert.Empty(t, reports[0].Findings)
}

func TestATapListsItsHealthAndADevicesNameIsFoundAtOnce(t *testing.T) {
	c := consoletest.Start(t)
	playThroughTap(t, c, tapOnSim(c).URL)
	health := consoletest.Call[consoletest.List[taps.Status]](c.Client, "GET /taps", nil).Items[0].Health
	assert.Equal(t, 1, health.Connections)
	assert.Positive(t, health.BytesToServer)

	search := func() string { return c.Do("GET /sources/staging/players?q=pixel+ana", nil).Body }
	assert.NotContains(t, search(), `"ana"`)
	consoletest.Call[any](c.Client, "PUT /sources/staging/devices/127.0.0.1", `{"name": "Pixel"}`)
	assert.Contains(t, search(), `"ana"`)
}

func TestARequestCannotHaveTheConsoleReadAFormatFile(t *testing.T) {
	c := consoletest.Start(t)
	rules := "{name: mygame, rules: [{from: server, when: {op: in}, step: joined}]}"
	path := filepath.Join(t.TempDir(), "mygame.yaml")
	require.NoError(t, os.WriteFile(path, []byte(rules), 0o600))
	set := func(protocol, format string) int {
		wanted := settings.TapSettings{Upstream: c.SimURL, Protocol: protocol, Format: format}
		return c.Do("PUT /sources/staging/tap", wanted).Status
	}

	assert.Equal(t, http.StatusUnprocessableEntity, set(path, ""))
	assert.Equal(t, http.StatusUnprocessableEntity, set("format", path))
	assert.Equal(t, http.StatusOK, set("format", rules))
	assert.Equal(t, rules, c.Restart().Taps.List()[0].Format)
}

func TestATapPresumesNoGracePeriodThatNobodyStated(t *testing.T) {
	c := consoletest.Start(t)
	set := func(grace reconnect.Millis) taps.Status {
		wanted := settings.TapSettings{Upstream: c.SimURL, Grace: grace}
		return consoletest.Call[taps.Status](c.Client, "PUT /sources/staging/tap", wanted)
	}
	usual := reconnect.DefaultPolicy().Grace
	assert.Zero(t, set(0).Grace)
	assert.Equal(t, usual, set(usual).Grace)

	// Release 1.0 stored such a tap with no policy.
	consoletest.Call[any](c.Client, "POST /sources", `{"name": "old"}`)
	old := settings.TapSettings{Upstream: c.SimURL, Protocol: "rejoin", Listen: "127.0.0.1:0", Grace: usual}
	require.NoError(t, c.Settings.SaveTap(t.Context(), settings.Tap{Source: "old", TapSettings: old}))
	assert.Equal(t, usual, c.Restart().Taps.List()[0].Grace)
}

func TestSharingOpensATapOnTheSamePort(t *testing.T) {
	c := consoletest.Start(t)
	private := tapOnSim(c)
	assert.Regexp(t, `^127\.0\.0\.1:`, private.Address)

	require.NoError(t, c.Taps.Share(true))
	host, _, _ := net.SplitHostPort(c.Taps.List()[0].Address)
	assert.True(t, net.ParseIP(host).IsUnspecified(), host)
	playThroughTap(t, c, private.URL)
	require.NoError(t, c.Taps.Share(false))
	assert.Equal(t, private.Address, c.Taps.List()[0].Address)
}

func TestTheChecklistRunsOnAConnectedPlayer(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	player := playThroughTap(t, c, tapOnSim(c).URL)
	start := func(only string) int {
		return c.Do("POST /sources/staging/checklists", fmt.Sprintf(`{"player": %q, "only": [%q]}`, player.ID, only)).Status
	}

	consoletest.Until(t, "the checklist starts", func() bool { return start("half_open") == http.StatusOK })
	assert.Equal(t, http.StatusConflict, start("cut"))
	consoletest.Until(t, "the checklist ends", func() bool { return !latestChecklist(c).Running })
	check := latestChecklist(c).Checks[0]
	require.Equal(t, "passed", check.State, check.Failures)
	assert.Contains(t, c.Do("GET /reports/"+check.Reports[0], nil).Body, `"fault":"half_open"`)

	require.Equal(t, http.StatusOK, start("past_grace"))
	consoletest.Call[any](c.Client, "DELETE /sources/staging/checklists?player=ana", nil)
	assert.Equal(t, "it was stopped", latestChecklist(c).Problem)
}

func TestATapAndItsServersEventsMakeOneReport(t *testing.T) {
	c := consoletest.Start(t)
	status := tapOnSim(c)
	player := playThroughTap(t, c, status.URL)

	// The server has its own names for the player and the session, and the same token.
	joined := player.Sessions[0]
	consoletest.Call[any](c.Client, "POST /sources/staging/events", []reconnect.Event{
		{At: joined.OpenedAt, Step: reconnect.Joined, Player: "user-7", Match: player.Match, Session: "s1", Token: joined.Token},
	})
	consoletest.Call[any](c.Client, "POST /sources/staging/faults", `{"player": "ana", "fault": "cut", "for_ms": 60000}`)
	consoletest.Call[any](c.Client, "POST /sources/staging/events", []reconnect.Event{
		{At: time.Now(), Step: reconnect.Held, Player: "user-7", Match: player.Match, Session: "s1", State: []byte(`{"score":3}`)},
		{At: time.Now().Add(time.Millisecond), Step: reconnect.Released, Player: "user-7", Match: player.Match, Session: "s1", Reason: reconnect.Kicked},
	})
	var reports []reconnect.Report
	consoletest.Until(t, "the drop is stored", func() bool {
		reports = consoletest.Call[consoletest.List[reconnect.Report]](c.Client, "GET /reports?q=source:staging", nil).Items
		return len(reports) > 0
	})
	require.Len(t, reports, 1)
	report := c.Do("GET /reports/"+reports[0].ID, nil).Body
	assert.Contains(t, report, `"fault":"cut"`)
	assert.Contains(t, report, `"state":{"score":3}`)

	// The tap's account outlives a restart, so later evidence revises the same report.
	c = c.Restart()
	consoletest.Call[any](c.Client, "POST /sources/staging/events", []reconnect.Event{
		{At: time.Now(), Step: reconnect.Refused, Player: "ana", Match: player.Match, Session: "s2", Reason: reconnect.Kicked},
	})
	require.NoError(t, c.Hub.Flush(t.Context()))
	revised := consoletest.Call[reconnect.Report](c.Client, "GET /reports/"+reports[0].ID, nil)
	assert.Equal(t, reconnect.OutcomeRefused, revised.Outcome)
	assert.True(t, slices.ContainsFunc(revised.Timeline, func(e reconnect.Event) bool { return e.Fault == "cut" }))
}
