package timeline

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Entrance is how a session came by its slot.
type Entrance int

// The entrances.
const (
	NotIn   Entrance = iota // its opening was not seen
	Fresh                   // it took a new slot
	Resumed                 // it took over the slot of the session before it
	Unsure                  // the evidence cannot tell which
)

// Entrance says how the session came by its slot. The server's word settles it,
// then the game's names for the slot, and last what a tap made of it.
func (s *Session) Entrance() Entrance {
	opened, old := s.Opened, s.Previous
	switch {
	case opened == nil:
		return NotIn
	case opened.Step == reconnect.Joined && (opened.By != reconnect.ByTap || old == nil):
		return Fresh
	case !guess(opened):
		return Resumed
	case old == nil && s.Attempted == nil && opened.Step == reconnect.Returned:
		return Fresh
	case old != nil && old.goneBefore(opened):
		return Fresh
	}
	switch before, after := s.SlotNames(); {
	case after != nil && before.Slot == after.Slot:
		return Resumed
	case after != nil || opened.Step == reconnect.Joined:
		return Fresh
	case opened.Step == reconnect.Returned || opened.Step == reconnect.Playing:
		return Unsure
	default:
		return Resumed
	}
}

// guess reports whether an opening step falls short of saying that a slot was resumed.
func guess(opened *Entry) bool {
	return opened.Inferred || opened.Step == reconnect.Joined || opened.Step == reconnect.Returned ||
		opened.Step == reconnect.Playing
}

// ProvenResume reports whether more than a tap's guess says that the session resumed.
func (s *Session) ProvenResume() bool {
	if s.Entrance() != Resumed {
		return false
	}
	_, named := s.SlotNames()
	return !s.Opened.Inferred || named != nil
}

// goneBefore reports whether the session is known to have left no slot by the time of a step.
func (s *Session) goneBefore(step *Entry) bool {
	return Precedes(s.Released, step) && !s.Released.Inferred || Precedes(s.Ended, step) && s.Ended.Reason.Final()
}

// SlotNames gives the last step to name the slot before the session and the first
// of its own to name it, or neither. Witnesses may have their own names for one
// slot, so each is compared with itself where that can be done.
func (s *Session) SlotNames() (before, after *Entry) {
	if len(s.named) == 0 {
		return nil, nil
	}
	for _, by := range witnesses {
		if was, is := s.Previous.lastNamed(by), s.firstNamed(by); was != nil && is != nil {
			if before, after = was, is; was.Slot != is.Slot {
				break
			}
		}
	}
	if after != nil {
		return before, after
	}
	for _, pair := range [][2]reconnect.Witness{{reconnect.ByServer, reconnect.ByClient},
		{reconnect.ByClient, reconnect.ByServer}} {
		if was, is := s.Previous.lastNamed(pair[0]), s.firstNamed(pair[1]); was != nil && is != nil {
			return was, is
		}
	}
	return nil, nil
}

// firstNamed is a witness's first word on the slot, unless the player has had time to change seats in play.
func (s *Session) firstNamed(by reconnect.Witness) *Entry {
	if entry := firstBy(s.named, by); !Over(s.Opened, entry, Linger) {
		return entry
	}
	return nil
}

// lastNamed is a witness's last word on the slot, looking back past resumes that did not name it.
func (s *Session) lastNamed(by reconnect.Witness) *Entry {
	for ; s != nil; s = s.Previous {
		if entry := lastBy(s.named, by); entry != nil || s.Opened.Is(reconnect.Joined) || len(s.named) > 0 {
			return entry
		}
	}
	return nil
}

var witnesses = [...]reconnect.Witness{reconnect.ByServer, reconnect.ByClient, reconnect.ByTap}

func firstBy(entries []*Entry, by reconnect.Witness) *Entry {
	for _, entry := range entries {
		if entry.Witness() == by {
			return entry
		}
	}
	return nil
}

func lastBy(entries []*Entry, by reconnect.Witness) *Entry {
	for _, entry := range slices.Backward(entries) {
		if entry.Witness() == by {
			return entry
		}
	}
	return nil
}
