package api_test

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/taps"
	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/tune"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
	"github.com/rejoin-console/rejoin/sim/live"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// One player, as the tap, the game and a tester know them.
const (
	tapName    = "zorblax"
	gameID     = "uid-77qx"
	deviceName = "Quorra's Pixel"
	email      = "kvetch@example.com"
)

// joinThroughTap connects a client, and sends what its server would say of that.
func joinThroughTap(t *testing.T, c *consoletest.Console, tapURL, session string) *websocket.Conn {
	t.Helper()
	conn, response, err := websocket.DefaultDialer.Dial(strings.Replace(tapURL, "http", "ws", 1)+"?name="+tapName, nil)
	require.NoError(t, err)
	require.NoError(t, response.Body.Close())
	t.Cleanup(func() { _ = conn.Close() })
	_, seenFrom, err := conn.ReadMessage()
	require.NoError(t, err)
	consoletest.Until(t, "the tap has let the player in", func() bool {
		return strings.Contains(c.Do("GET /sources/staging/players?status=connected", nil).Body, tapName)
	})
	consoletest.Call[any](c.Client, "POST /sources/staging/events", []reconnect.Event{{
		At: time.Now(), Step: reconnect.Joined, Player: gameID, Session: session,
		Attributes: reconnect.Attributes{"address": string(seenFrom), "email": email},
	}})
	return conn
}

// leaveTraces puts the player in every place that can hold one, and leaves them connected.
func leaveTraces(t *testing.T, c *consoletest.Console) *websocket.Conn {
	t.Helper()
	game := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if conn, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
			defer conn.Close()
			for err = conn.WriteMessage(websocket.TextMessage, []byte(r.RemoteAddr)); err == nil; {
				_, _, err = conn.ReadMessage()
			}
		}
	}))
	t.Cleanup(game.Close)
	tap := consoletest.Call[taps.Status](c.Client, "PUT /sources/staging/tap",
		settings.TapSettings{Upstream: game.URL, Protocol: "generic", PlayerBy: "query:name", Grace: 30_000})
	call := func(route string, body any) { t.Helper(); consoletest.Call[any](c.Client, route, body) }
	call("PUT /sources/staging/devices/127.0.0.1", map[string]string{"name": deviceName})

	first := joinThroughTap(t, c, tap.URL, "s1")
	call("POST /sources/staging/checklists", map[string]string{"player": tapName})
	for err := error(nil); err == nil; { // until the first check drops it
		_, _, err = first.ReadMessage()
	}
	call("DELETE /sources/staging/checklists?player="+tapName, nil)
	conn := joinThroughTap(t, c, tap.URL, "s2")
	call("POST /sources/staging/faults", map[string]string{"player": tapName, "fault": "lag"})
	call("POST /sources/staging/flush", nil)
	c.Await("server_player:" + gameID)

	call("POST /reports", map[string]string{"source": "staging", "player": gameID, "message": "lag"})
	call("POST /reports", map[string]string{"source": "staging", "player": gameID + "2", "message": "lag"})
	importFile(c, "staging", gameID+".csv", "id,player,outcome", "d1,"+gameID+",resumed", "d2,"+tapName+",resumed")
	importFile(c, "staging", "fixed.csv", "id,player,outcome", "d1,bo,resumed")
	issue := consoletest.Call[consoletest.List[inbox.Issue]](c.Client, "GET /issues?q=lag", nil).Items[0].ID
	call("PATCH /issues/"+issue, map[string]string{"note": "Asked " + tapName + " about " + deviceName})
	call("POST /lab/cases", map[string]string{
		"yaml": fmt.Sprintf("name: %s's drop\ndescription: |\n  Of %s.\nsteps: [{at: 5s, player: ana, fault: cut}] # on %s\n",
			tapName, gameID, deviceName),
	})
	alarm := tune.Alarm{Rule: "success_falling", Text: "Mostly on device " + deviceName, Episode: tune.Episode{Seen: time.Now()}}
	require.NoError(t, c.Activity.Raise(t.Context(), []activity.Alarm{{Source: "staging", Alarm: alarm}}, time.Now()))
	return conn
}

// everyAnswer calls each GET route on the source staging, and on each report and issue.
func everyAnswer(t *testing.T, c *consoletest.Console) string {
	t.Helper()
	type identified struct{ ID string }
	ids := []string{"none"}
	for _, route := range []string{"GET /reports", "GET /issues"} {
		for _, item := range consoletest.Call[consoletest.List[identified]](c.Client, route, nil).Items {
			ids = append(ids, item.ID)
		}
	}
	requests := map[string]bool{}
	for _, route := range describedRoutes(c) {
		for _, id := range ids {
			requests[strings.NewReplacer("{source}", "staging", "{id}", id).Replace(route)] = strings.HasPrefix(route, "GET ")
		}
	}
	for _, field := range []string{"player", "server_player", "device", "email"} {
		requests["GET /search/completions?q="+url.QueryEscape(field+":")] = true
	}
	var all strings.Builder
	for request, reads := range requests {
		if reads {
			fmt.Fprintln(&all, request, c.Do(request, nil).Body)
		}
	}
	return all.String()
}

func TestAPlayerIsErasedEverywhereByAnyOfTheirNames(t *testing.T) {
	t.Parallel()
	traces := []string{tapName, gameID + `"`, gameID + ".", "Quorra", email}
	for _, typed := range []string{tapName, " " + gameID + "\u200b\n", deviceName} {
		t.Run(typed, func(t *testing.T) {
			t.Parallel()
			c := consoletest.Start(t)
			conn := leaveTraces(t, c)
			request := map[string]string{"player": typed}

			found := consoletest.Call[consoletest.List[folder.Footprint]](c.Client, "POST /erasures/preview", request).Items
			require.Len(t, found, 1)
			assert.Equal(t, []string{deviceName, gameID, tapName}, found[0].Names)
			assert.Equal(t, []int{2, 4}, []int{found[0].Actions, found[0].Mentions})
			assert.Empty(t, found[0].Kept)
			answers := everyAnswer(t, c)
			for _, trace := range traces {
				require.Contains(t, answers, trace)
				require.Positive(t, tracesOf(t, c, trace), trace)
			}

			erased := consoletest.Call[folder.Erasure](c.Client, "POST /erasures", request)
			assert.GreaterOrEqual(t, erased.Reports, 3)
			require.NoError(t, conn.WriteMessage(websocket.TextMessage, []byte("still playing")))
			check := func() {
				for line := range strings.Lines(everyAnswer(t, c)) {
					for _, trace := range traces {
						assert.NotContains(t, line, trace)
					}
				}
				// One reading serves all, as the console may store the namesake's ID again at any moment.
				stored := strings.ReplaceAll(onDisk(t, c), gameID+"2", "")
				for _, trace := range append(traces, gameID) {
					assert.Zero(t, strings.Count(stored, trace), trace)
				}
			}
			check()
			c = c.Restart() // a tap that stops reports everyone whom it still knows
			check()

			assert.Len(t, c.Reports("player:bo,"+gameID+"2"), 2)
			assert.Contains(t, c.Do("GET /lab/cases", nil).Body, `"name":"ERASED's drop"`)
			again := c.Do("POST /erasures", request)
			assert.Equal(t, http.StatusNotFound, again.Status)
			assert.Contains(t, again.Body, "nothing was erased")
		})
	}
}

func TestTheSimulationHoldsNoPlaceForAnErasedPlayer(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	consoletest.Call[any](c.Client, "PATCH /sources/sim/policy", `{"grace_ms": "forever"}`)
	await := func(status string) {
		consoletest.Until(t, "the player is "+status, func() bool {
			return strings.Contains(c.Do("GET /sources/sim/players?status="+status, nil).Body, tapName)
		})
	}
	playing, quit := context.WithCancel(t.Context())
	var client sync.WaitGroup
	client.Go(func() {
		person := live.Bot{Address: live.Address{URL: c.SimURL}, Caller: wire.Caller{Player: tapName}}
		_, _ = person.Run(playing) // it runs until it is made to quit
	})
	await("connected")
	consoletest.Call[any](c.Client, "POST /sources/sim/faults",
		map[string]any{"player": tapName, "fault": "cut", "for_ms": time.Hour.Milliseconds()})
	await("away")
	quit()
	client.Wait()

	consoletest.Call[any](c.Client, "POST /erasures", map[string]string{"player": tapName})
	evicted, err := c.Sim.FreeName(tapName, "", true)
	require.NoError(t, err)
	assert.False(t, evicted, "the end of a held place would record the name again")
}

// seen is a drop that a tap saw, an hour after the one before it.
type seen struct{ player, gameID, address string }

func observe(t *testing.T, c *consoletest.Console, drops []seen) {
	t.Helper()
	source, err := c.Hub.EnsureSource(t.Context(), "eu")
	require.NoError(t, err)
	for i, drop := range drops {
		events := watchtest.Events(t, drop.player, watchtest.Cut+watchtest.Resume)
		attributes := reconnect.Attributes{}
		for name, value := range map[string]string{"server_player": drop.gameID, "address": drop.address} {
			if value != "" {
				attributes[name] = value
			}
		}
		for j := range events {
			e := &events[j]
			e.At, e.Match, e.Attributes = e.At.Add(time.Duration(i)*time.Hour), fmt.Sprint("m", i), attributes
		}
		source.Observe(events...)
	}
	require.NoError(t, source.Flush(t.Context()))
	require.Len(t, c.Reports(""), len(drops))
}

func TestErasingNeverTakesWhatMayBeSomebodyElses(t *testing.T) {
	t.Parallel()
	const home = "10.0.0.7"
	twoAtHome := []seen{{home, "uid-1", home}, {home, "uid-2", home}}
	for name, test := range map[string]struct {
		drops         []seen
		erase         string
		left          []string // by game ID, or else by name
		says, refusal string
	}{
		"one of two at an address": {drops: twoAtHome, erase: "uid-1", left: []string{"uid-2"}, says: "keeps its name"},
		"the address of two":       {drops: twoAtHome, erase: home, refusal: "name one of uid-1, uid-2"},
		"the device of two":        {drops: twoAtHome, erase: "Pixel", refusal: "name one of uid-1, uid-2"},
		"an address with an unknown past": {
			drops: []seen{{home, "", ""}, {home, "uid-1", ""}}, erase: "uid-1", left: []string{home}, says: "somebody else",
		},
		"several addresses of one ID": {
			drops: []seen{{home, "uid-1", home}, {home + " (2)", "uid-1", home}, {"uid-1", "", ""}, {"UID-1", "", ""}},
			erase: "uid-1", left: []string{"UID-1"},
		},
		"a name with two IDs": {
			drops: []seen{{"guest", "uid-1", ""}, {"guest", "uid-2", ""}, {"uid-1", "", ""}},
			erase: "guest", left: []string{"uid-1"}, says: "different people",
		},
		"one's name and another's ID": {
			drops: []seen{{"7", "8", ""}, {"6", "7", ""}}, erase: "7", refusal: "name one of 6, 8",
		},
		"an ID that is another's name": {
			drops: []seen{{"7", "8", ""}, {"6", "7", ""}}, erase: "6", left: []string{"8"}, says: "somebody else",
		},
		"a player named like a device": {
			drops: []seen{{"Pixel", "", ""}, {"ana", "", home}}, erase: "Pixel", left: []string{"ana"},
		},
		"a name that ends in a space": {
			drops: []seen{{"ana ", "", ""}, {"ana", "", ""}}, erase: "ana ", left: []string{"ana"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			c := consoletest.Start(t)
			observe(t, c, test.drops)
			require.NoError(t, c.Settings.NameDevice(t.Context(), "eu", settings.Device{Address: home, Name: "Pixel"}))
			request := map[string]string{"player": test.erase}
			preview, answer := c.Do("POST /erasures/preview", request), c.Do("POST /erasures", request)
			if test.refusal != "" {
				assert.Equal(t, http.StatusConflict, answer.Status)
				assert.Contains(t, answer.Body, test.refusal)
				assert.Len(t, c.Reports(""), len(test.drops))
				return
			}
			assert.Contains(t, preview.Body, test.says)
			assert.Contains(t, preview.Body, fmt.Sprintf(`"reports":%d,`, len(test.drops)-len(test.left)))

			var reports []string
			for _, report := range c.Reports("") {
				reports = append(reports, cmp.Or(report.Attributes.Text("server_player"), report.Player))
			}
			assert.Equal(t, test.left, reports)
			stored, err := c.Journal.Sightings(t.Context(), "eu", "")
			require.NoError(t, err)
			var events []string
			for sighting := range stored {
				events = append(events, cmp.Or(sighting.GameID, sighting.Player))
			}
			assert.Equal(t, test.left, events)
			if test.erase == "uid-1" {
				assert.Zero(t, tracesOf(t, c, "uid-1"))
			}
		})
	}
}

func TestAFiledReportCannotLeadAnErasureToAnotherPlayer(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	observe(t, c, []seen{{player: "uid-1"}})
	consoletest.Call[any](c.Client, "POST /reports",
		`{"source": "eu", "player": "mallory", "message": "hi", "attributes": {"server_player": "uid-1"}}`)
	assert.JSONEq(t, `{"reports": 1}`, c.Do("POST /erasures", `{"player": "mallory"}`).Body)
	assert.Len(t, c.Reports("player:uid-1"), 1)
}
