package sample

import (
	"fmt"
	"math"
	"math/rand/v2"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/edge"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/server"
	"github.com/rejoin-console/rejoin/sim/session"
	"github.com/rejoin-console/rejoin/sim/wire"
)

const (
	matchLength = 6 * time.Minute
	longestGap  = 90 * time.Second
	turn        = 10 * time.Second // between two players' drops, or they would look like an outage
)

// player is one seat of every match. The figures are made up to show each outcome, not measured.
type player struct {
	name, platform, connection string
	medianGap                  time.Duration
}

var players = []player{
	{"ana", "windows", "wired", 2 * time.Second},
	{"ben", "android", "cellular", 32 * time.Second},
	{"cleo", "windows", "wifi", 4 * time.Second},
	{"dev", "ios", "cellular", 26 * time.Second},
	{"elif", "console", "wifi", 4 * time.Second},
	{"finn", "android", "cellular", 14 * time.Second},
	{"gus", "ios", "wifi", 5 * time.Second},
	{"hana", "console", "wired", 2 * time.Second},
}

// setting gives the build and the region of a match, and the bugs that come with them.
func setting(number int) (build, region string, bugs []session.Bug) {
	build, region = "1.4.2", []string{"eu", "us", "eu", "us", "asia"}[number%5]
	if number > matches/2 && number%3 == 0 {
		build, bugs = "1.5.0", append(bugs, session.RestoreHeldState)
	}
	if region == "asia" {
		bugs = append(bugs, session.KeepOldSession)
	}
	return build, region, bugs
}

// playMatch runs one match on a virtual clock, and gives its events. A number always plays the same.
func playMatch(number int, start time.Time) (events []reconnect.Event, err error) {
	random := rand.New(rand.NewPCG(uint64(number), 0))
	network := edge.New(start, server.Config{
		Key: fmt.Append(nil, number), Seed: uint64(number), Policy: reconnect.DefaultPolicy,
		Observe: func(event reconnect.Event) {
			event.Match = fmt.Sprintf("match-%d", number+1)
			events = append(events, event)
		},
	})
	match, err := network.Server.Reserve(start, matchLength)
	if err != nil {
		return nil, err
	}
	build, region, bugs := setting(number)
	if err := match.Plant(bugs); err != nil {
		return nil, err
	}
	idOf := func(p player) string { return fmt.Sprintf("%s-%d", p.name, number+1) }
	for _, p := range players {
		network.AddDevice(wire.Caller{Player: idOf(p), Match: match.ID, Attributes: reconnect.Attributes{
			"platform": p.platform, "connection": p.connection, "build": build, "region": region,
		}})
	}

	backAt := map[player]time.Time{}
	for at := turn; at < matchLength-longestGap-turn; at += turn {
		network.Advance(start.Add(at + time.Duration(random.Int64N(int64(turn/2)))))
		p := players[random.IntN(len(players))]
		if _, _, seated := network.Server.Seat(idOf(p)); !seated || network.Now().Before(backAt[p]) {
			continue
		}
		gap := min(time.Duration(float64(p.medianGap)*math.Exp(0.7*random.NormFloat64())), longestGap)
		kind := []fault.Kind{fault.Cut, fault.Cut, fault.HalfOpen}[random.IntN(3)]
		if err := network.Suffer(idOf(p), fault.Fault{Kind: kind, For: gap}); err != nil {
			return nil, err
		}
		backAt[p] = network.Now().Add(gap + 3*turn)
	}
	network.Advance(match.EndsAt.Add(time.Second))
	return events, nil
}
