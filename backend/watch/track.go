package watch

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	maxRecords = 4096 // for one player; past it the oldest half goes

	// What things weigh beyond their text, in bytes.
	trackWeight  = 500
	recordWeight = 24
	memoWeight   = 320
)

// track is all that is known of one player. Everything said about them is
// derived from the log as a whole, which is why the order of arrival does not
// matter. The exported fields are the ones that Save keeps.
type track struct {
	Player string
	Log    []packed.Event // in time order
	Floor  time.Time      // the events before this were dealt with and let go
	Stays  []stay
	Memos  []*memo
	Idle   time.Duration // how long it had been silent when it was saved

	heard  time.Time // when, by the Watcher's clock, the newest event arrived
	wake   time.Time // when time alone will change something; zero for never
	tidied time.Time // when the log was last trimmed
	mark   time.Time // the sender's clock at that moment
	weight int
	dirty  bool
	placed bool // in the roster's order

	// The live view's columns, kept for queries.
	match     string
	status    reconnect.Status
	duplicate bool
	words     string // lower case, for text search
}

// insert adds a record in its place, unless the log has it or has let it go.
func (t *track) insert(r packed.Event) bool {
	if r.At().Before(t.Floor) {
		return false
	}
	i, _ := slices.BinarySearch(t.Log, r.Header())
	for ; i < len(t.Log) && t.Log[i].Header() == r.Header(); i++ {
		if t.Log[i] == r {
			return false
		}
		// Changes of one instant stay as they came: nothing else says how they apply.
		if t.Log[i] > r && r.Step() != reconnect.Changed {
			break
		}
	}
	t.Log = slices.Insert(t.Log, i, r)
	if len(t.Log) > maxRecords {
		t.Log = slices.Delete(t.Log, 0, maxRecords/2)
		t.Floor = t.Log[0].At()
	}
	return true
}

func (t *track) newest() time.Time {
	return t.Log[len(t.Log)-1].At()
}

func (t *track) weigh() int {
	weight := trackWeight + len(t.words) + memoWeight*len(t.Memos)
	for _, r := range t.Log {
		weight += recordWeight + len(r)
	}
	return weight
}

// clockOf is the time by the sender's reckoning: its newest event, plus however
// long ago that arrived. A sender that is late or skewed so times nothing out.
func (w *Watcher) clockOf(t *track) *clock {
	w.clock = clock{now: t.newest().Add(w.now.Sub(t.heard))}
	return &w.clock
}

// clock remembers the nearest deadline that it was asked about and has not reached.
type clock struct {
	now, next time.Time
}

func (c *clock) reached(deadline time.Time) bool {
	if !deadline.After(c.now) {
		return true
	}
	if c.next.IsZero() || deadline.Before(c.next) {
		c.next = deadline
	}
	return false
}
