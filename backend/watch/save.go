package watch

import (
	"encoding/gob"
	"io"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// saved heads the form in which a Watcher outlives its process. The tracks
// follow one by one, so that no second copy of them all is ever in memory.
type saved struct {
	Syncs  bool
	Tracks int
}

// Size is how many players the Watcher knows.
func (w *Watcher) Size() int { return len(w.tracks) }

// Save writes what the Watcher has observed. Captures that have not been
// drained are not part of it, so drain first.
func (w *Watcher) Save(to io.Writer) error {
	encoder := gob.NewEncoder(to)
	if err := encoder.Encode(saved{w.syncs, len(w.tracks)}); err != nil {
		return err
	}
	for _, t := range w.roster.sorted() {
		if !t.heard.IsZero() {
			t.Idle = w.now.Sub(t.heard)
		}
		if err := encoder.Encode(t); err != nil {
			return err
		}
	}
	return nil
}

// Load gives a new Watcher what another one saved. The time between them is no
// one's silence, because senders may have been holding events back.
func (w *Watcher) Load(from io.Reader) error {
	decoder := gob.NewDecoder(from)
	var head saved
	if err := decoder.Decode(&head); err != nil {
		return err
	}
	w.syncs = head.Syncs
	for range head.Tracks {
		t := &track{}
		if err := decoder.Decode(t); err != nil {
			return err
		}
		w.adopt(t)
		w.enter(t)
		w.touch(t)
	}
	return nil
}

// Replay observes again a batch that came after a Save. It passes through every
// capture that the batch made at the time, so that those which later evidence
// voided are retracted even if the process died before it could.
func (w *Watcher) Replay(arrived time.Time, events []reconnect.Event) {
	w.Advance(arrived)
	w.Observe(events...)
	w.refresh()
}

// Forget drops all that is known of a player, with their undrained captures.
func (w *Watcher) Forget(player string) {
	if t := w.tracks[player]; t != nil {
		w.forget(t)
	}
	for id, r := range w.revised {
		if r.report.Player == player {
			delete(w.revised, id)
		}
	}
}
