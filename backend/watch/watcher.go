// Package watch folds a source's events into the live view of its players and
// into one capture for each drop. Events may come late, twice or out of order:
// the same events give the same captures.
package watch

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const maxPolicies = 256 // remembered, for events that arrive late

// Options say what is known of a source.
type Options struct {
	Source          string
	ChangesComplete bool // the source reports every change made while a player is away
}

// Watcher follows one source. It is not safe for concurrent use.
type Watcher struct {
	options  Options
	policies []policySince // oldest first
	syncs    bool          // the source reports synced

	tracks  map[string]*track
	matches map[string]*match
	roster  roster

	dirty     []*track
	changed   map[string]bool // matches whose captures need restamping
	revised   map[string]revision
	retracted map[string]bool

	now, swept            time.Time
	keep                  time.Duration
	weight, budget, limit int // bytes

	scratch
}

type policySince struct {
	from   time.Time
	policy reconnect.Policy
}

type revision struct {
	report reconnect.Report
	memo   *memo
}

// Changes is what a store must do to catch up with a Watcher.
type Changes struct {
	Captures  []reconnect.Report // new or revised, diagnosed, oldest first; a revision keeps its ID
	Retracted []string           // IDs of captures that later evidence merged or voided; some may never have been drained
}

// New makes a Watcher that has seen nothing and knows no policy.
func New(options Options) *Watcher {
	return &Watcher{
		options: options,
		tracks:  map[string]*track{}, matches: map[string]*match{},
		changed: map[string]bool{}, revised: map[string]revision{}, retracted: map[string]bool{},
		keep: longestKeep, budget: weightBudget, limit: weightLimit,
	}
}

// SetPolicy gives the policy that governs drops from a time on. The first one
// given also governs those before it.
func (w *Watcher) SetPolicy(from time.Time, policy reconnect.Policy) {
	w.policies = slices.DeleteFunc(w.policies, func(p policySince) bool { return !p.from.Before(from) })
	w.policies = append(w.policies[max(len(w.policies)+1-maxPolicies, 0):], policySince{from, policy})
}

func (w *Watcher) terms(at time.Time, player reconnect.Attributes) reconnect.Terms {
	for i, p := range slices.Backward(w.policies) {
		if i == 0 || !p.from.After(at) {
			return p.policy.For(player)
		}
	}
	return reconnect.Terms{}
}

// Observe takes events in any order, and ignores those it has already seen. It
// only files them: the work is done when someone next asks.
func (w *Watcher) Observe(events ...reconnect.Event) {
	for i := range events {
		event := &events[i]
		if event.Player == "" || !slices.Contains(reconnect.Steps, event.Step) {
			continue
		}
		if event.Step == reconnect.Synced && !w.syncs {
			w.syncs = true
			for _, t := range w.tracks {
				w.touch(t)
			}
		}
		w.buffer = packed.Append(w.buffer[:0], event)
		w.file(w.trackOf(event.Player), packed.Event(w.buffer))
	}
	if w.weight > w.limit {
		w.shed()
	}
}

func (w *Watcher) trackOf(player string) *track {
	t := w.tracks[player]
	if t == nil {
		t = &track{Player: strings.Clone(player)} // which may be a slice of a whole request
		w.adopt(t)
	}
	return t
}

func (w *Watcher) adopt(t *track) {
	t.weight = t.weigh()
	w.weight += t.weight
	w.tracks[t.Player] = t
	w.roster.add(t)
}

func (w *Watcher) file(t *track, r packed.Event) {
	if !t.insert(r) {
		return
	}
	if t.Log[len(t.Log)-1] == r {
		t.heard, t.Idle = time.Time{}, 0 // the fold dates it, after any Advance
	}
	t.weight += recordWeight + len(r)
	w.weight += recordWeight + len(r)
	w.touch(t)
}

// Advance tells the Watcher the time, so that it can give up on silent drops
// and forget players who are long gone. It acts to the nearest second.
func (w *Watcher) Advance(now time.Time) {
	if w.now.IsZero() {
		for _, t := range w.tracks {
			t.heard = time.Time{}
			w.touch(t)
		}
	}
	w.now = later(w.now, now)
	if w.now.Sub(w.swept) >= sweepEvery {
		w.sweep()
	}
}

// Drain hands over what changed since the last call.
func (w *Watcher) Drain() Changes {
	w.refresh()
	changes := Changes{Retracted: slices.Sorted(maps.Keys(w.retracted))}
	for _, r := range w.revised {
		changes.Captures = append(changes.Captures, r.report)
		link := &r.memo.Link
		link.At, link.Outcome, link.Reason = r.report.At, r.report.Outcome, r.report.Reason
		link.Findings = make([]reconnect.FindingName, len(r.report.Findings))
		for i, finding := range r.report.Findings {
			link.Findings[i] = finding.Name
		}
	}
	slices.SortFunc(changes.Captures, func(a, b reconnect.Report) int {
		return cmp.Or(a.At.Compare(b.At), strings.Compare(a.Player, b.Player), strings.Compare(a.ID, b.ID))
	})
	clear(w.revised)
	clear(w.retracted)
	return changes
}
