package timeline

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Two machines may tell of one session, each with its own ID for it, or none, and by its own clock.

// retold reports whether an opening step is the other end's account of how the holder got in.
func (h *History) retold(entry *Entry) bool {
	s := h.Holder
	if s == nil || s.Loss() != nil || entry.By == reconnect.ByTap || SurelyOver(s.Opened, entry, Echo) {
		return false
	}
	if named := h.latest[entry.Session]; entry.Session != "" && named != nil && named != s {
		return false
	}
	if s.toldByServer == s.toldByClient || s.toldByServer == entry.FromServer() {
		return false
	}
	switch entry.Step {
	case reconnect.Joined:
		return !s.Opened.Is(reconnect.Accepted)
	case reconnect.Attempted, reconnect.Accepted:
		return s.Resume()
	default:
		return entry.Is(reconnect.Returned)
	}
}

// noteAccount records which end an opening step is from.
func (s *Session) noteAccount(entry *Entry) {
	opens := entry.Is(reconnect.Joined) || entry.Is(reconnect.Accepted) || entry.Is(reconnect.Returned)
	byClient := entry.By == reconnect.ByClient
	s.toldByServer = s.toldByServer || opens && entry.FromServer()
	s.toldByClient = s.toldByClient || opens && byClient
	if s.seenByClient == nil && byClient && (opens || entry.Is(reconnect.Restored) || entry.Is(reconnect.Synced)) {
		s.seenByClient = entry
	}
}

// OpenedFor is the account of the session's opening that a step is best timed from: one on its own clock.
func (s *Session) OpenedFor(step *Entry) *Entry {
	if s.seenByClient != nil && !SameClock(s.Opened, step) && SameClock(s.seenByClient, step) {
		return s.seenByClient
	}
	return s.Opened
}

// playedBeforeTheDrop reports whether a client's playing, dated just after a session opened, is of the
// session before: its clock is ahead, and it has yet to tell of the drop.
func (h *History) playedBeforeTheDrop(entry *Entry, s *Session) bool {
	if entry.Session != "" || entry.By != reconnect.ByClient || s.Previous == nil || s.seenByClient != nil ||
		!MayPrecede(entry, s.Opened) {
		return false
	}
	for i := entry.Index + 1; i < len(h.Entries) && !Over(s.Opened, &h.Entries[i], Skew); i++ {
		if later := &h.Entries[i]; later.By == reconnect.ByClient && later.Session == "" && clientsWordOnPrevious(later, s) {
			return true
		}
	}
	return false
}

// clientsWordOnPrevious reports whether a client's loss, dated just after a session opened, is of the session before:
// the client's clock is ahead, or it is the one that was pushed out.
func clientsWordOnPrevious(entry *Entry, s *Session) bool {
	old, skewed := s.Previous, MayPrecede(entry, s.Opened) && s.seenByClient == nil
	switch entry.Step {
	case reconnect.Dropped:
		return skewed && old.Detected == nil && s.Ended == nil && (old.Dropped == nil || old.Dropped.FromServer())
	case reconnect.Detected:
		pushedOut := old.Ended.Why() == reconnect.Replaced && old.Dropped == nil && !Over(old.Ended, entry, Echo)
		return (skewed || pushedOut) && old.Detected == nil && s.Loss() == nil
	default:
		return false
	}
}

// fromOldNode reports whether a loss comes from the node that a session moved away from, and may be older than the move.
func fromOldNode(entry *Entry, s *Session) bool {
	loss := entry.Is(reconnect.Dropped) || entry.Is(reconnect.Held) || entry.Is(reconnect.Closed)
	return loss && MayPrecede(entry, s.Opened) && entry.Node == s.Previous.First.Node
}
