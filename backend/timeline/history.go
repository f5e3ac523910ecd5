// Package timeline is the one reading of a player's events: as a History, which
// is a chain of sessions, and as a Drop, which is one report's story. The watcher,
// the diagnosis, the explanation and the Lab all ask it and read no events themselves.
package timeline

import (
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	// Handshake is the longest a resume is expected to take to reach synced.
	Handshake = 30 * time.Second
	// Linger is the longest a superseded session is believed in with no word of it.
	Linger = 2 * time.Minute
)

// History is a player's events in one match, sorted into sessions.
type History struct {
	Entries  []Entry
	Sessions []*Session // oldest first
	Grants   []*Entry   // the steps that gave the player a token
	Holder   *Session   // the newest session that the server counted
	GiveUps  []*Entry
	Failures []*Entry // the game's own assertions

	HasSynced  bool // some step is a synced
	HasReasons bool // some step gives a reason, so one that gives none had no good cause

	hasState  bool     // some step has a state or a tick
	sleeps    []*Entry // suspended and woke
	nobody    *Session // owns the client's steps from before any session
	handshake time.Duration
	latest    map[string]*Session // by ID
}

// Read sorts events, which must be in order, into sessions. A resume that is
// lost within handshake of its acceptance, unsynced, counts as cut short.
func Read(events []reconnect.Event, handshake time.Duration) *History {
	return ReadEach(len(events), func(i int) *reconnect.Event { return &events[i] }, handshake)
}

// ReadEach is Read for events that are not in one slice.
func ReadEach(count int, event func(int) *reconnect.Event, handshake time.Duration) *History {
	h := &History{Entries: make([]Entry, count), handshake: handshake, latest: map[string]*Session{}}
	for i := range count {
		h.Entries[i] = Entry{Event: event(i), Index: i}
	}
	for i := range count {
		entry := &h.Entries[i]
		entry.Owner = h.owner(entry)
		h.apply(entry)
	}
	for _, s := range h.Sessions {
		if s.Refused != nil {
			h.reconsider(s)
		}
	}
	return h
}

// CutShort reports whether a resume was accepted and then lost, or tried again,
// before the client had caught up.
func (h *History) CutShort(s *Session, retry *Session) bool {
	end := s.Loss()
	if retry != nil {
		end = Earliest(end, retry.Arrival())
	}
	// Nothing need follow a returned, so only a fault that struck at once shows that it never got going.
	struck := s.Opened.Is(reconnect.Returned) && s.Dropped != nil && s.Dropped.Fault != "" && !Over(s.Opened, s.Dropped, Slack)
	return (s.Opened.Is(reconnect.Accepted) || struck) && s.Synced == nil && end != nil && !Over(s.Opened, end, h.handshake)
}

func (h *History) apply(entry *Entry) {
	s := entry.Owner
	wasOpen := s.Opened != nil
	s.note(entry)
	if s.Opened == nil && (s.pending() || s.implied) && catchesUp(entry) {
		s.Opened, s.implied = entry, true
	}
	h.hasState = h.hasState || entry.State != nil || entry.LiveState != nil || entry.Tick != nil
	h.HasReasons = h.HasReasons || entry.Reason != ""
	if !wasOpen && s.Opened != nil {
		h.admit(s)
	}
	switch entry.Step {
	case reconnect.Joined, reconnect.Accepted, reconnect.Returned, reconnect.TokenIssued:
		if entry.Token != (reconnect.Token{}) {
			h.Grants = append(h.Grants, entry)
		}
	case reconnect.Refused:
		s.Burned = h.burned(s)
		s.Foreign = !s.Burned && h.foreign(s)
	case reconnect.Synced:
		h.HasSynced = true
	case reconnect.GaveUp:
		h.GiveUps = append(h.GiveUps, entry)
	case reconnect.Failed:
		h.Failures = append(h.Failures, entry)
	case reconnect.Suspended, reconnect.Woke:
		h.sleeps = append(h.sleeps, entry)
	}
	if len(entry.Active) > 0 {
		h.checkRoll(entry)
	}
}

func catchesUp(entry *Entry) bool {
	return entry.Step == reconnect.Restored || entry.Step == reconnect.Synced || entry.Step == reconnect.Playing
}

// admit makes s the holder.
func (h *History) admit(s *Session) {
	for i := s.Opened.Index - 1; i >= 0 && h.Entries[i].At.Equal(s.Opened.At); i-- {
		s.mayBeLost = s.mayBeLost || h.Entries[i].Session == "" &&
			(h.Entries[i].Is(reconnect.Held) || h.Entries[i].Is(reconnect.Dropped))
	}
	if old := h.Holder; old != nil && old != s {
		s.Previous, old.Next = old, s
	}
	h.Holder = s
}

// checkRoll holds the sessions up against the server's own list of them.
func (h *History) checkRoll(entry *Entry) {
	for _, id := range entry.Active {
		if h.latest[id] == nil && len(entry.Active) > 1 && h.Holder != nil && h.Sessions[0].Previous == nil {
			h.prepend(id, entry)
		}
	}
	if h.Holder == nil {
		return
	}
	for s := h.Holder.Previous; s != nil && s.Unlisted == nil; s = s.Previous {
		switch {
		case s.ID == h.Holder.ID || !slices.Contains(entry.Active, s.ID):
			s.Unlisted = entry
		case s.Listed == nil && len(entry.Active) > 1:
			s.Listed = entry
		}
	}
}
