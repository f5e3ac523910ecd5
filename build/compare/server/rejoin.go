package main

import (
	"context"
	"os"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/hub"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/sim/live"
)

// quietPolicy lets no heartbeat fall within a run, as on every other server.
func quietPolicy() reconnect.Policy {
	policy := reconnect.DefaultPolicy()
	policy.HeartbeatTimeout = reconnect.MillisOf(5 * time.Minute)
	return policy
}

func startAlone() (server, error) {
	address, err := serve(live.New(live.Config{Policy: quietPolicy}))
	return server{address: address}, err
}

// startConsole does what `rejoin serve --bots 0` does.
func startConsole(tap settings.Tap) (*console.Console, error) {
	return console.Start(context.Background(), console.Options{Data: os.Getenv("REJOIN_DATA"), Listen: anyLoopbackPort, Tap: tap})
}

func startRecorded() (server, error) {
	ctx := context.Background()
	c, err := startConsole(settings.Tap{})
	if err != nil {
		return server{}, err
	}
	source, err := c.Hub.Source(ctx, hub.Sim)
	if err != nil {
		return server{}, err
	}
	_, err = source.ChangePolicy(ctx, settings.PolicyChange{
		Edit: func(settings.PolicyVersion) (reconnect.Policy, error) { return quietPolicy(), nil },
	})
	return server{
		address: strings.TrimPrefix(c.SimURL, "ws://"),
		flush:   func() error { return c.Hub.Flush(ctx) },
		count: func() (int, error) {
			query, err := search.Parse("outcome:resumed", time.Now())
			if err != nil {
				return 0, err
			}
			page, err := c.Inbox.Search(ctx, query, "", 1)
			return page.Total, err
		},
	}, err
}

// startTap runs a tap in the whole console.
func startTap(upstream, protocol, rules string) (server, error) {
	wanted := settings.TapSettings{Upstream: upstream, Protocol: protocol}
	if protocol == "format" {
		wanted.Format = rules
	}
	c, err := startConsole(settings.Tap{Source: "game", TapSettings: wanted})
	if err != nil {
		return server{}, err
	}
	source, err := c.Hub.Source(context.Background(), "game")
	return server{
		address: c.Taps.List()[0].Address,
		count:   func() (int, error) { return source.Select(watch.Query{Limit: 1}).Counts.Connected, nil },
	}, err
}
