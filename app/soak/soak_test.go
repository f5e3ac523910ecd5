//go:build soak

package soak

import (
	"cmp"
	"context"
	"flag"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/live"
)

var (
	length = flag.Duration("for", 20*time.Minute, "how long to run; memory takes 10m to level off")
	bots   = flag.Int("bots", 2000, "how many bots play")
	data   = flag.String("data", "", "a new folder in which to keep the reports, to look into a failure")
)

const (
	faultInterval = 200 * time.Millisecond
	longestFault  = 45 * time.Second // past the default grace period
	samples       = 40
)

func TestSoak(t *testing.T) {
	c := consoletest.Start(t, func(options *console.Options) { options.Data = cmp.Or(*data, options.Data) })
	drops := &ledger{}
	sim, stop := populate(t, c, drops)

	var usage usage
	injected := 0
	faults, sampling := time.Tick(faultInterval), time.Tick(*length/samples)
	for end := time.Now().Add(*length); time.Now().Before(end); {
		select {
		case <-faults:
			if injectAtRandom(c, sim) {
				injected++
			}
		case <-sampling:
			players := consoletest.Call[consoletest.List[any]](c.Client, "GET /sources/sim/players?status=connected", nil)
			issues := consoletest.Call[consoletest.List[any]](c.Client, "GET /issues", nil)
			t.Logf("%s, %d connected, %d faults, %d drops, %d issues", usage.sample(), players.Total, injected, drops.size(), issues.Total)
		}
	}
	stop()
	stopped := time.Now()

	assert.Positive(t, injected)
	usage.checkFlat(t)
	drops.checkReportedOnce(t, c.Restart().Inbox, stopped)
}

// populate gives the sim source a match server whose events the ledger sees too.
func populate(t *testing.T, c *consoletest.Console, drops *ledger) (sim *live.Server, stop func()) {
	t.Helper()
	source, err := c.Hub.Source(t.Context(), hub.Sim)
	require.NoError(t, err)
	sim = live.New(live.Config{Policy: source.Policy, Observe: func(events ...reconnect.Event) {
		drops.observe(events)
		source.Observe(events...)
	}})
	source.Attach(sim)
	listener := httptest.NewServer(sim)

	ctx, cancel := context.WithCancel(t.Context())
	var playing sync.WaitGroup
	playing.Go(func() { assert.NoError(t, sim.Populate(ctx, live.Address{URL: listener.URL}, *bots)) })
	return sim, func() {
		sim.Close()
		cancel()
		playing.Wait()
		listener.Close()
	}
}

// injectAtRandom is false if the player it picks cannot take the fault just now.
func injectAtRandom(c *consoletest.Console, sim *live.Server) bool {
	matches := sim.Matches()
	if len(matches) == 0 {
		return false
	}
	players := pick(matches).Players
	if len(players) == 0 {
		return false
	}
	response := c.Do("POST /sources/sim/faults", map[string]any{
		"player": pick(players), "fault": pick(fault.SimulatedKinds()), "for_ms": rand.N(longestFault).Milliseconds(),
	})
	assert.Contains(c.TB, []int{http.StatusOK, http.StatusNotFound, http.StatusConflict}, response.Status, response.Body)
	return response.Status == http.StatusOK
}

func pick[T any](choices []T) T { return choices[rand.IntN(len(choices))] }
