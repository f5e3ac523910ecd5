package timelinetest

import (
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// A Crowd's rates: 50,000 events a second, with 2,000 drops among them.
const (
	CrowdInterval = 20 * time.Millisecond
	CrowdBatch    = 1000 // events in each interval

	dropsInBatch = 40
	matchSize    = 10
	gapInBatches = 150 // 3 s
)

// Crowd makes the events of a busy game, for benchmarks. Its players drop at
// random and resume, and token renewals make up the rest of the traffic.
type Crowd struct {
	sessions []int // how many each player has had
	away     map[int]bool
	returns  []int // the players who are away, in the order of their drops
	random   *rand.Rand
	renewals int
}

// NewCrowd makes a crowd, and hands join the batches of its joining. It needs
// over 6,000 players, as that many are away at once.
func NewCrowd(players int, now time.Time, join func(...reconnect.Event)) *Crowd {
	c := &Crowd{sessions: make([]int, players), away: map[int]bool{}, random: rand.New(rand.NewPCG(1, 1))}
	attributes := reconnect.Attributes{"platform": "android", "connection": "cellular", "build": "1.4.2"}
	var batch []reconnect.Event
	for player := range players {
		event := c.event(player, now, reconnect.Joined)
		event.Attributes = attributes
		if batch = append(batch, event); len(batch) == CrowdBatch || player == players-1 {
			join(batch...)
			batch = nil
		}
	}
	return c
}

// Next gives the events of the interval that ends now.
func (c *Crowd) Next(now time.Time) []reconnect.Event {
	events := make([]reconnect.Event, 0, CrowdBatch)
	for range dropsInBatch {
		if len(c.returns) == dropsInBatch*gapInBatches {
			player := c.returns[0]
			c.returns = c.returns[1:]
			delete(c.away, player)
			c.sessions[player]++
			for _, step := range []reconnect.Step{reconnect.Attempted, reconnect.Accepted, reconnect.Restored, reconnect.Synced} {
				events = append(events, c.event(player, now, step))
			}
		}
		player := c.dropper(events)
		c.away[player], c.returns = true, append(c.returns, player)
		events = append(events, c.event(player, now, reconnect.Dropped), c.event(player, now, reconnect.Held))
	}
	for ; len(events) < CrowdBatch; c.renewals++ {
		if player := c.renewals % len(c.sessions); !c.away[player] {
			events = append(events, c.event(player, now, reconnect.TokenIssued))
		}
	}
	return events
}

// dropper picks a player who is neither away nor in this batch.
func (c *Crowd) dropper(batch []reconnect.Event) int {
	for {
		player := c.random.IntN(len(c.sessions))
		name := fmt.Sprint("p-", player)
		if !c.away[player] && !slices.ContainsFunc(batch, func(e reconnect.Event) bool { return e.Player == name }) {
			return player
		}
	}
}

func (c *Crowd) event(player int, at time.Time, step reconnect.Step) reconnect.Event {
	event := reconnect.Event{
		At: at, Step: step, Player: fmt.Sprint("p-", player), Match: fmt.Sprint("m-", player/matchSize),
		Session: fmt.Sprint("s", player, "-", c.sessions[player]),
	}
	switch step {
	case reconnect.Joined, reconnect.Accepted, reconnect.TokenIssued:
		event.Token.Fingerprint = reconnect.Fingerprint(fmt.Sprint(player, at.UnixNano()))
	case reconnect.Held:
		event.Reason = reconnect.ConnectionLost
		fallthrough
	case reconnect.Restored:
		event.State = json.RawMessage(`{"x":120,"y":48,"health":90,"score":3,"inventory":["bow"]}`)
	}
	return event
}
