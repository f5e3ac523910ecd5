package watch

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// bareHandshake is how soon a second drop continues the first where the source
// reports no synced, and so cannot say that the first was over.
const bareHandshake = time.Second

// reading is what a player's log says of one match. It points into the
// Watcher's scratch space, and is good until the next read.
type reading struct {
	*timeline.History
	match    string
	episodes []*episode
}

// scratch is memory that each fold reuses. Fresh memory for each would keep the
// garbage collector busier than the folds themselves.
type scratch struct {
	unpacker  packed.Unpacker
	buffer    []byte
	events    []reconnect.Event // the log
	excerpt   []reconnect.Event // a few of them, for a report or a trim
	histories []*timeline.History
	readings  []reading
	stays     []stay
	clock     clock
}

func (w *Watcher) touch(t *track) {
	if !t.dirty {
		t.dirty = true
		w.dirty = append(w.dirty, t)
	}
}

// refresh folds every track that has news, and then those whose match-mates had.
func (w *Watcher) refresh() {
	for len(w.dirty) > 0 {
		for _, t := range w.dirty {
			if t.dirty = false; t.Log != nil {
				w.fold(t)
			}
		}
		w.dirty = slices.Delete(w.dirty, 0, len(w.dirty))
		w.restamp()
	}
}

// fold derives all that is said of a player afresh from their log.
func (w *Watcher) fold(t *track) {
	if t.heard.IsZero() {
		t.heard = w.now.Add(-t.Idle)
	}
	clock := w.clockOf(t)
	if t.tidied.IsZero() {
		t.tidied, t.mark = w.now, clock.now
	}
	readings := w.read(t, clock)
	w.stays = t.appendStays(w.stays[:0], readings)
	w.seat(t, w.stays)
	w.capture(t, readings, clock)

	p := w.glance(t, latest(readings), clock)
	w.roster.move(t, p.Match)
	t.status, t.duplicate = p.Status, p.Duplicate
	if w.buffer = appendSearchText(w.buffer[:0], p); string(w.buffer) != t.words {
		t.words = string(w.buffer)
	}
	t.wake = time.Time{}
	if !clock.next.IsZero() {
		t.wake = w.now.Add(clock.next.Sub(clock.now))
	}

	if w.now.Sub(t.tidied) >= w.keep {
		w.trim(t, readings, clock)
	}
	weight := t.weigh()
	w.weight, t.weight = w.weight+weight-t.weight, weight
	if len(t.Log) == 0 {
		w.forget(t)
	}
}

func (w *Watcher) read(t *track, clock *clock) []reading {
	w.events = w.events[:0]
	for _, r := range t.Log {
		w.events = append(w.events, w.unpacker.Unpack(r))
	}
	settleTies(w.events)
	handshake := bareHandshake
	if w.syncs {
		handshake = timeline.Handshake
	}
	w.readings = w.readings[:0]
	for rest := byMatch(reconcile(w.events)); len(rest) > 0; {
		events := rest[:runLength(rest)]
		rest = rest[len(events):]
		if len(w.readings) == len(w.histories) {
			w.histories = append(w.histories, &timeline.History{})
		}
		history := w.histories[len(w.readings)]
		history.Reread(events, handshake)
		w.readings = append(w.readings, reading{history, events[0].Match, cut(history, t.Floor, clock)})
	}
	return w.readings
}
