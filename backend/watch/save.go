package watch

import (
	"encoding/gob"
	"io"
)

// saved is the form in which a Watcher outlives its process.
type saved struct {
	Policies []policySince
	Syncs    bool
	Tracks   []*track
}

// Save writes what the Watcher knows. Captures that have not been drained are
// not part of it, so drain first.
func (w *Watcher) Save(to io.Writer) error {
	for _, t := range w.tracks {
		if !t.heard.IsZero() {
			t.Idle = w.now.Sub(t.heard)
		}
	}
	return gob.NewEncoder(to).Encode(saved{w.policies, w.syncs, w.listed()})
}

// Load gives a new Watcher what another one saved. The time between them is no
// one's silence, because senders may have been holding events back.
func (w *Watcher) Load(from io.Reader) error {
	var state saved
	if err := gob.NewDecoder(from).Decode(&state); err != nil {
		return err
	}
	w.policies, w.syncs = state.Policies, state.Syncs
	for _, t := range state.Tracks {
		w.adopt(t)
		w.enter(t)
		w.touch(t)
	}
	return nil
}
