// Package watch folds a source's events into the live view of its players and
// into one capture for each drop.
package watch

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Options say what is known of a source.
type Options struct {
	Source          string
	ChangesComplete bool // the source reports every change made while a player is away
}

// Watcher follows one source. It is not safe for concurrent use.
type Watcher struct {
	options Options
}

// Changes is what a store must do to catch up with a Watcher.
type Changes struct {
	Captures  []reconnect.Report // new or revised, diagnosed, oldest first; a revision keeps its ID
	Retracted []string           // IDs of drained captures that later evidence merged or voided
}

// New makes a Watcher that has seen nothing and knows no policy.
func New(options Options) *Watcher { return &Watcher{options: options} }

// SetPolicy gives the policy that governs drops from a time on.
func (w *Watcher) SetPolicy(from time.Time, policy reconnect.Policy) {}

// Observe takes events in any order, and ignores those it has already seen.
func (w *Watcher) Observe(events ...reconnect.Event) {}

// Advance tells the Watcher the time, so that it can give up on silent drops
// and forget players who are long gone.
func (w *Watcher) Advance(now time.Time) {}

// Drain hands over what changed since the last call.
func (w *Watcher) Drain() Changes { return Changes{} }

// Players answers a query.
func (w *Watcher) Players(query Query) Page { return Page{} }

// Player gives the live view of one player.
func (w *Watcher) Player(id string) (reconnect.Player, bool) { return reconnect.Player{}, false }

// Matches lists the matches that have players, by ID.
func (w *Watcher) Matches() []Match { return nil }

// Captures lists a player's recent drained captures, newest first.
func (w *Watcher) Captures(player string) []CaptureLink { return nil }
