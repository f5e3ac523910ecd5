package console

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"log/slog"
	"net"
	"strings"

	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/sim/live"
)

// startSimulation runs the match server and its bots. The server has a listener
// of its own, always on loopback, because a game's socket takes no key.
func (c *Console) startSimulation(ctx context.Context, options Options) (performFunc, error) {
	if options.Bots < 0 || options.Bots > live.MaxBots {
		return nil, fmt.Errorf("--bots takes 0 to %d, not %d", live.MaxBots, options.Bots)
	}
	address := cmp.Or(options.SimListen, "127.0.0.1:0")
	if resolved, err := net.ResolveTCPAddr("tcp", address); err != nil || !resolved.IP.IsLoopback() {
		return nil, fmt.Errorf("--sim-listen takes a loopback address such as 127.0.0.1:7421, not %q", address)
	}
	source, err := c.Hub.EnsureSource(ctx, hub.Sim)
	if err != nil {
		return nil, err
	}
	c.Sim = live.New(live.Config{
		Key: "simulation " + c.OwnerKey, Policy: source.Policy, Observe: source.Observe,
		// Matches are numbered from 1 at each start, and their reports outlast it.
		MatchSuffix: "-" + strings.ToLower(rand.Text()[:5]),
	})
	source.Attach(c.Sim)

	// Heartbeats find a dead client sooner than TCP keep-alives would.
	listener, err := (&net.ListenConfig{KeepAlive: -1}).Listen(ctx, "tcp", address)
	if err != nil {
		c.Sim.Close()
		return nil, chooseAnother(cannotListen(address, err), "--sim-listen")
	}
	c.onClose(service{handler: c.Sim}.serve(listener))
	c.SimURL = "ws://" + listener.Addr().String()
	c.background(func(ctx context.Context) {
		if err := c.Sim.Populate(ctx, live.Address{URL: c.SimURL}, options.Bots); err != nil {
			slog.Error("the bots cannot play", "error", err)
		}
	})
	perform := c.performer(source)
	// The server stops before its bots, or their leaving would be reported as drops.
	c.onClose(func() error { c.Sim.Close(); return nil })
	return perform, nil
}
