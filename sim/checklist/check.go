// Package checklist is a reconnect test suite for any game. It drops real
// clients through taps, and says what the evidence proves of how they came back.
package checklist

import (
	"cmp"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Check is some faults to put players through, and what should come of them.
type Check struct {
	Name  string
	Parts []Part // one for each player, all in one match
	// Omitted are the faults of a case that cannot be performed, so that it cannot pass.
	Omitted []fault.Kind
}

// Part is what is done to one player.
type Part struct {
	Player string // a name for them; empty where there is only one
	Steps  []Step // in order of time
	Want   Want
	// Rideable says that the faults need not cause a drop. Any other part is
	// unproven if the player's link lived through them.
	Rideable bool
	// Promises must be shown to be kept.
	Promises []reconnect.Promise
}

// Step is one fault of a check.
type Step struct {
	At time.Duration // since the players joined; the steps are put off together until they have settled
	fault.Fault
	From Start
	// Unseen is how long the fault lasts in all where From cannot be seen, as over
	// UDP from a server that says nothing.
	Unseen time.Duration
}

// Start is the moment from which a step's For is counted.
type Start int

// The starts.
const (
	AtOnce        Start = iota
	EitherGivesUp       // on the connection
	ServerGivesUp       // which begins the grace period
)

// Want is the end that a player must reach, besides that there be no bug.
type Want int

// The wants.
const (
	Answer     Want = iota // the player plays on, or comes back and is let in or turned away
	Resumption             // the player keeps their slot
	LostSlot               // the player comes back to find the slot gone
)

// Game is what is known of the game under test before it runs.
type Game struct {
	Terms     reconnect.Terms // the grace period at least
	Datagrams bool            // it is played over UDP
	// These say whose processes are Rejoin's to freeze and restart.
	RunsClient, RunsServer bool
}

func (g Game) grace() time.Duration { return g.Terms.Grace.Duration() }

func (g Game) holdsForever() bool { return g.Terms.Grace >= reconnect.Forever }

// timeout is the longest that the server may take to give a silent link up.
func (g Game) timeout() time.Duration {
	return cmp.Or(g.Terms.HeartbeatTimeout.Duration(), longestTimeout)
}

// brief is an outage that any game should survive.
func (g Game) brief() time.Duration { return min(fault.DefaultFor, g.grace()/5) }

// inside is the longest outage after which a client can be back within the grace period.
func (g Game) inside() time.Duration {
	const slowestRetry = 8 * time.Second // Socket.IO's: 5 s, and half as much again in jitter
	if g.holdsForever() {
		return 30 * time.Second
	}
	return max(g.grace()/2, g.grace()-slowestRetry)
}

// past is an outage after which a slot that is still there has leaked.
func (g Game) past() time.Duration { return g.grace() + max(g.grace()/10, 5*time.Second) + time.Second }

func (p Part) has(kind fault.Kind) bool {
	return slices.ContainsFunc(p.Steps, func(step Step) bool { return step.Kind == kind })
}

func (c Check) restartsServer() bool {
	return slices.ContainsFunc(c.Parts, func(part Part) bool { return part.has(fault.Crash) })
}

func invalid(format string, args ...any) error {
	return reconnect.Errorf(reconnect.ErrInvalid, format, args...)
}
