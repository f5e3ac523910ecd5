package timeline

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/rejoin-console/rejoin/backend/jsonstate"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Restore follows the player's state from one session to the next.
type Restore struct {
	Session  *Session // the one that got the state; nil if none did
	Before   *Entry   // the client's last state
	Held     *Entry
	Restored *Entry          // or the first playing with a state, where no restore has one
	Changed  json.RawMessage // the held state plus the changes after it
	Expected json.RawMessage

	Paths          []string // where Restored differs from Expected, or failing that from Before
	RolledBack     []string // where a held state that is behind differs from Before
	Compared       bool     // Restored could be compared with Expected
	SkippedChanges bool     // Restored equals Held, and should not
}

// Restores gives a Restore for each session that was held or handed on, if any step has a state or a tick.
func (d *Drop) Restores() (restores []Restore) {
	if !d.hasState {
		return nil
	}
	for _, s := range d.Sessions {
		switch restored := d.restoredState(s); {
		case restored != nil:
			restores = append(restores, d.readRestore(s, restored))
		case s.Loss() != nil && (s.Next == nil || d.restoredState(s.Next) == nil):
			restores = append(restores, Restore{Before: d.clientState(s), Held: s.Held()})
		}
	}
	for i, r := range restores {
		if r.Behind() > 0 {
			restores[i].RolledBack, _ = jsonstate.Differences(r.Before.State, r.Held.State, d.IgnorePaths)
		}
	}
	return restores
}

// restoredState is the step that shows what a return got back, with the state if any has it.
func (d *Drop) restoredState(s *Session) *Entry {
	switch {
	case s.Refused != nil || s == d.Old || s.Entrance() == Fresh:
		return nil
	case s.Restored != nil && (s.Restored.State != nil || s.Restored.LiveState != nil):
		return s.Restored
	default:
		return cmp.Or(firstOf(s.stated, reconnect.Restored), firstOf(s.stated, reconnect.Playing), s.Restored)
	}
}

func firstOf(entries []*Entry, step reconnect.Step) *Entry {
	for _, entry := range entries {
		if entry.Step == step {
			return entry
		}
	}
	return nil
}

func (d *Drop) readRestore(s *Session, restored *Entry) Restore {
	r := Restore{Session: s, Restored: restored, Expected: restored.LiveState}
	if from := s.Previous; from != nil {
		// A resume that was cut short changed nothing, so what was held before it still counts.
		for from.Held().StateOrNil() == nil && from.Previous != nil && from.Entrance() == Resumed && d.brief(from) {
			from = from.Previous
		}
		r.Before = d.clientState(from)
		if from.Held().Before(restored) {
			r.Held = from.Held()
			if restored.Is(reconnect.Restored) { // once the player acts, the state moves on
				r.Changed = d.replay(r.Held, restored)
			}
		}
	}
	if r.Expected == nil {
		r.Expected = r.Changed
	}
	if r.Expected == nil {
		r.Paths, _ = jsonstate.Differences(r.Before.StateOrNil(), restored.State, d.IgnorePaths)
		return r
	}
	if r.Paths, r.Compared = jsonstate.Differences(r.Expected, restored.State, d.IgnorePaths); len(r.Paths) > 0 {
		sinceHeld, compared := jsonstate.Differences(r.Held.StateOrNil(), restored.State, d.IgnorePaths)
		r.SkippedChanges = compared && len(sinceHeld) == 0
	}
	return r
}

// brief reports whether a resume is known to have ended before the player could act.
func (d *Drop) brief(s *Session) bool {
	if s.Ended.Why() == reconnect.Replaced && Over(s.Opened, s.Ended, Slack) {
		return false // the server had the player in play until then, and reported no changes
	}
	return s.Synced == nil && s.Loss() != nil && (!Over(s.Opened, s.Loss(), Echo) || d.HasSynced && d.CutShort(s, nil))
}

// clientState is the account of a session's end that has the client's state, or else its last playing that has one.
func (d *Drop) clientState(s *Session) *Entry {
	if s.Dropped != nil && s.Dropped.State != nil {
		return s.Dropped
	}
	if dropped := firstOf(s.stated, reconnect.Dropped); dropped != nil && s.Dropped != nil {
		return dropped
	}
	for _, entry := range slices.Backward(s.stated) {
		if entry.Is(reconnect.Playing) {
			return entry
		}
	}
	return s.Dropped
}

// replay applies the changes between two steps to the held state. It gives nil
// if they are not known to be all there, or do not apply.
func (d *Drop) replay(held, restored *Entry) json.RawMessage {
	var patches []json.RawMessage
	for i := held.Index; i < len(d.Entries) && !Over(restored, &d.Entries[i], Skew); i++ {
		switch entry := &d.Entries[i]; {
		case entry.Step != reconnect.Changed:
		case Precedes(entry, restored):
			patches = append(patches, entry.Patch)
		case !Precedes(restored, entry):
			return nil // the clocks cannot say whether the restore should have had it
		}
		if i > restored.Index && restored.Node == "" {
			break
		}
	}
	if len(patches) == 0 && !d.ChangesComplete {
		return nil
	}
	return jsonstate.Patched(held.State, patches)
}

// Behind is how many ticks the held state trails what the client had seen.
func (r Restore) Behind() int64 {
	if r.Before == nil || r.Held == nil || r.Before.Tick == nil || r.Held.Tick == nil {
		return 0
	}
	return *r.Before.Tick - *r.Held.Tick
}

// WrongPaths is where the state went wrong: in the restore, or else in what was held.
func (r Restore) WrongPaths() []string {
	if len(r.Paths) > 0 {
		return r.Paths
	}
	return r.RolledBack
}

// Stale reports whether the state was out of date.
func (r Restore) Stale() bool {
	return r.SkippedChanges || r.Behind() > 0
}

// StateOrNil is the state that the step carries, if it was seen.
func (e *Entry) StateOrNil() json.RawMessage {
	if e == nil {
		return nil
	}
	return e.State
}
