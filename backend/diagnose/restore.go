package diagnose

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// restore follows the player's state from one session to the next.
type restore struct {
	before   *timeline.Entry // the client's last state
	held     *timeline.Entry
	restored *timeline.Entry
	changed  json.RawMessage // the held state plus the changes after it
	expected json.RawMessage

	paths          []string // where restored differs from expected, or failing that from before
	rolledBack     []string // where a held state that is behind differs from before
	skippedChanges bool     // restored equals held, and should not
}

// readRestores gives a restore for each session that was held or handed on.
func (d *drop) readRestores() []restore {
	var restores []restore
	for _, s := range d.Sessions {
		switch {
		case s.Restored != nil && s.Refused == nil && s != d.old && !s.Opened.Is(reconnect.Joined):
			restores = append(restores, d.readRestore(s.Previous, s.Restored))
		case s.Loss() != nil && (s.Next == nil || s.Next.Restored == nil):
			restores = append(restores, restore{before: d.clientState(s), held: s.Held()})
		}
	}
	for i, r := range restores {
		if r.behind() > 0 {
			restores[i].rolledBack, _ = differingPaths(r.before.State, r.held.State, d.IgnorePaths)
		}
	}
	return restores
}

func (d *drop) readRestore(from *timeline.Session, restored *timeline.Entry) restore {
	r := restore{restored: restored, expected: restored.LiveState}
	if from != nil {
		r.before = d.clientState(from)
		if from.Held().Before(restored) {
			r.held = from.Held()
			r.changed = d.replay(r.held, restored)
		}
	}
	if r.expected == nil {
		r.expected = r.changed
	}
	if r.expected == nil {
		r.paths, _ = differingPaths(stateOf(r.before), restored.State, d.IgnorePaths)
		return r
	}
	if r.paths, _ = differingPaths(r.expected, restored.State, d.IgnorePaths); len(r.paths) > 0 {
		sinceHeld, compared := differingPaths(stateOf(r.held), restored.State, d.IgnorePaths)
		r.skippedChanges = compared && len(sinceHeld) == 0
	}
	return r
}

// clientState is the account of a session's drop that has the client's state.
func (d *drop) clientState(s *timeline.Session) *timeline.Entry {
	if s.Dropped == nil || s.Dropped.State != nil {
		return s.Dropped
	}
	for i := range d.Entries {
		if entry := &d.Entries[i]; entry.Owner == s && entry.Is(reconnect.Dropped) && (entry.State != nil || entry.Tick != nil) {
			return entry
		}
	}
	return s.Dropped
}

// replay applies the changes between two steps to the held state. It gives nil
// if they are not known to be all there, or do not apply.
func (d *drop) replay(held, restored *timeline.Entry) json.RawMessage {
	var patches []json.RawMessage
	for _, entry := range d.Entries[held.Index:restored.Index] {
		if entry.Step == reconnect.Changed {
			patches = append(patches, entry.Patch)
		}
	}
	if len(patches) == 0 && !d.ChangesComplete {
		return nil
	}
	return patched(held.State, patches)
}

// behind is how many ticks the held state trails what the client had seen.
func (r restore) behind() int64 {
	if r.before == nil || r.held == nil || r.before.Tick == nil || r.held.Tick == nil {
		return 0
	}
	return *r.before.Tick - *r.held.Tick
}

// wrongPaths is where the state went wrong: in the restore, or else in what was held.
func (r restore) wrongPaths() []string {
	if len(r.paths) > 0 {
		return r.paths
	}
	return r.rolledBack
}

func (r restore) stale() bool {
	return r.skippedChanges || r.behind() > 0
}

func stateOf(entry *timeline.Entry) json.RawMessage {
	if entry == nil {
		return nil
	}
	return entry.State
}

// at names the first few paths for a sentence.
func at(paths []string) string {
	const few = 3
	switch {
	case len(paths) == 0 || paths[0] == "":
		return ""
	case len(paths) > few:
		return fmt.Sprintf(", at %s and %d more", strings.Join(paths[:few], ", "), len(paths)-few)
	default:
		return ", at " + strings.Join(paths, ", ")
	}
}
