package timeline

import (
	"cmp"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// owner finds the session that an entry is about, and adds it if it is new.
func (h *History) owner(entry *Entry) *Session {
	switch entry.Step {
	case reconnect.Joined, reconnect.Attempted, reconnect.Accepted, reconnect.Refused, reconnect.Returned:
		if s := h.Holder; s != nil && announces(entry, s) {
			s.ID = cmp.Or(entry.Session, s.ID)
			h.latest[s.ID] = s
			return s
		}
		if s := h.Holder; h.retold(entry) {
			if entry.Session != "" && (s.ID == "" || entry.FromServer()) {
				s.ID = entry.Session
			}
			h.latest[cmp.Or(entry.Session, s.ID)] = s
			return s
		}
		if s := h.named(entry.Session); s != nil && continues(s, entry) {
			return s
		}
		return h.add(entry)
	case reconnect.Playing:
		return h.player(entry)
	case reconnect.Stalled, reconnect.Failed, reconnect.Suspended, reconnect.Woke, reconnect.GaveUp:
		if h.nobody == nil {
			h.nobody = &Session{}
		}
		return cmp.Or(h.counted(entry), h.Holder, h.nobody)
	case reconnect.Restored, reconnect.Synced:
		switch s := h.named(entry.Session); {
		case s == nil && (h.Holder == nil || h.Holder.Loss() != nil || renames(entry, h.Holder)),
			s != nil && s.Refused == nil && returned(s, entry):
			s = h.add(entry)
			s.implied = true
			return s
		case s != nil && s.Refused == nil:
			return s
		}
	case reconnect.Released:
		if h.Holder != nil {
			return h.releasedHolder(entry)
		}
	}
	if s := h.counted(entry); s != nil {
		return s
	}
	return h.unannounced(entry)
}

// player is the session that a playing is about. After a loss it shows a return, if nothing else did.
func (h *History) player(entry *Entry) *Session {
	s, holder := h.named(entry.Session), h.Holder
	switch {
	case holder == nil && (s == nil || s.Refused != nil):
		return h.unannounced(entry)
	case holder != nil && h.playedBeforeTheDrop(entry, holder):
		return holder.Previous
	case s != nil && s.pending() && (entry.Session != "" && s.ID != s.Previous.id() || holder == nil || holder.Loss() != nil):
		if entry.Session != "" || holder == nil || h.playsAgain(holder, entry) || entry.By == reconnect.ByClient {
			return s
		}
	case s != nil && entry.Session != "" && s != holder && s.Admitted():
		return s
	}
	renamed := s == nil && renames(entry, holder)
	if !renamed && !h.playsAgain(holder, entry) {
		return holder
	}
	s = h.add(entry)
	s.implied = true
	return s
}

// renames reports whether an ID that has not been seen is a new session's, and not another witness's name for the holder.
func renames(entry *Entry, holder *Session) bool {
	return holder.ID != "" && entry.Witness() == holder.First.Witness()
}

func (s *Session) id() string {
	if s == nil {
		return ""
	}
	return s.ID
}

// playsAgain reports whether a playing comes too long after a session's end to have been under way at the time.
func (h *History) playsAgain(s *Session, entry *Entry) bool {
	if s.Detected != nil && entry.By == reconnect.ByClient && entry.At.After(s.Detected.At) {
		return true
	}
	return SurelyOver(s.Ended, entry, Echo) && !h.drainsAfterSleep(entry)
}

// drainsAfterSleep reports whether a client may be reading what queued up while it was frozen.
func (h *History) drainsAfterSleep(entry *Entry) bool {
	if len(h.sleeps) == 0 || entry.By != reconnect.ByClient {
		return false
	}
	woke := h.sleeps[len(h.sleeps)-1]
	return woke.Is(reconnect.Woke) && !Over(woke, entry, Echo)
}

// announces reports whether a step is the opening of a session so far known only from its play.
func announces(entry *Entry, s *Session) bool {
	return s.First.Is(reconnect.Playing) && (s.Opened == nil || s.Opened == s.First) && s.Loss() == nil &&
		!entry.Is(reconnect.Refused) && !SurelyOver(s.First, entry, Echo) &&
		(s.ID == "" || s.ID == entry.Session || entry.Witness() != s.First.Witness())
}

// named is the latest session with an ID, or the latest of all if there is no ID.
func (h *History) named(id string) *Session {
	if id == "" && len(h.Sessions) > 0 {
		return h.Sessions[len(h.Sessions)-1]
	}
	return h.latest[id]
}

// continues reports whether an opening step belongs to a session already seen.
func continues(s *Session, entry *Entry) bool {
	switch {
	case s.pending():
		return !entry.Is(reconnect.Attempted) || entry.Session != "" || entry.By != s.Attempted.By
	case s.implied && s.Loss() == nil && !Over(s.Opened, entry, Echo):
		return true // the reply, reported after the state that went with it
	case s.Opened.Is(reconnect.Returned) && s.Loss() == nil && (entry.Is(reconnect.Joined) || entry.Is(reconnect.Accepted)) &&
		(entry.Session != "" || !Over(s.Opened, entry, Echo)):
		return true // the sender has since found out which it was
	case (entry.Is(reconnect.Joined) || entry.Is(reconnect.Returned)) && entry.Session != "" && s.Opened != nil &&
		s.Loss() == nil:
		return true // announced again, as by a sender that restarted
	case !s.Resume():
		return false
	default:
		answer := Earliest(s.Opened, s.Refused)
		return entry.By != answer.By && !Over(answer, entry, Echo) && (s.Loss() == nil || !entry.Is(reconnect.Attempted))
	}
}

// returned reports whether a step of catching up follows a session's loss, and
// so belongs to a resume whose handshake was not reported.
func returned(s *Session, entry *Entry) bool {
	awaited := s.Resume() && s.Synced == nil && (s.Restored == nil || entry.Is(reconnect.Synced))
	last := cmp.Or(s.Synced, s.Restored, s.Opened)
	if awaited || (last != nil && !Over(last, entry, Echo)) {
		return false
	}
	// A synced after a mere silence means that the silence healed.
	return s.Detected != nil || s.Ended != nil || (s.Dropped != nil && entry.Is(reconnect.Restored))
}

// counted is the admitted session that a step of play or loss is about.
func (h *History) counted(entry *Entry) *Session {
	s := h.latest[entry.Session]
	if entry.Session == "" {
		s = h.Holder
	}
	if s == nil || s.Previous == nil {
		return s
	}
	// Where IDs do not tell two sessions apart, the step itself has to.
	old := s.Previous
	ambiguous := entry.Session == "" || old.ID == s.ID
	if ambiguous && (!s.Admitted() || old.Ended == nil && (entry.Reason == reconnect.Replaced || fromOldNode(entry, s))) {
		return old
	}
	if entry.Session == "" && entry.By == reconnect.ByClient && clientsWordOnPrevious(entry, s) {
		return old
	}
	return s
}

// releasedHolder is the last session on the slot that a release gives up.
func (h *History) releasedHolder(entry *Entry) *Session {
	s := h.latest[entry.Session]
	if s == nil || !s.Admitted() {
		s = h.Holder
		if old := s.Previous; old != nil && s.Entrance() != Resumed && old.Held() != nil && old.Released == nil {
			return old
		}
	}
	for s.Next != nil && s.Next.Entrance() == Resumed {
		s = s.Next
	}
	// The hold may have run out before the resume that another node has stamped earlier.
	skewed := MayPrecede(entry, s.Opened)
	if old := s.Previous; skewed && old != nil && old.Held() != nil && old.Released == nil && s.Loss() == nil &&
		!entry.Reason.GoodCause() {
		return old
	}
	return s
}

// unannounced adds a session whose opening was not seen.
func (h *History) unannounced(entry *Entry) *Session {
	if len(h.Sessions) > 0 {
		first := h.Sessions[0]
		resumed := first.Resume() && (!first.implied || first.Restored != nil) // a synced alone may follow a join
		if resumed && first.Previous == nil && first.Ended == nil && !Over(first.First, entry, Linger) {
			return h.prepend(entry.Session, entry)
		}
	}
	if s := h.Holder; s != nil && s.ID == "" && s.Ended == nil {
		s.ID, h.latest[entry.Session] = entry.Session, s // the earlier steps left its ID out
		return s
	}
	s := h.add(entry)
	s.Previous = nil
	if h.Holder == nil || h.Holder.Ended != nil {
		h.Holder = s
	}
	return s
}

func (h *History) add(entry *Entry) *Session {
	s := &Session{ID: entry.Session, First: entry}
	s.Previous = h.Holder
	h.Sessions = append(h.Sessions, s)
	h.latest[s.ID] = s
	return s
}

// prepend adds the session that the oldest known ones set out to replace.
func (h *History) prepend(id string, entry *Entry) *Session {
	old := &Session{ID: id, First: entry}
	for _, s := range h.Sessions {
		s.Previous = old
		if s.Opened != nil {
			old.Next = s
			break
		}
	}
	if h.Holder == nil {
		h.Holder = old
	}
	h.Sessions = slices.Insert(h.Sessions, 0, old)
	h.latest[id] = old
	return old
}
