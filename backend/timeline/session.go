package timeline

import (
	"cmp"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	// Slack is how far two steps of one server action may lie apart.
	Slack = 250 * time.Millisecond
	// Echo is how far two witnesses' times for one step may lie apart.
	Echo = 2 * time.Second
	// Cleanup is how soon after an old session's end its clean-up can hit the new one.
	Cleanup = 3 * time.Second
)

// Session is what the events say of one connection. Any of its entries may be
// nil. A sender that reuses an ID across resumes gets a Session for each.
type Session struct {
	ID       string
	Previous *Session // who held the slot when this one appeared
	Next     *Session // the session whose opening superseded this one
	Foreign  bool     // another client's refused attempt
	Harmless bool     // refused while the player's own session played on
	Burned   bool     // refused a spent token whose successor was never acknowledged

	First       *Entry
	Attempted   *Entry
	Refused     *Entry
	Opened      *Entry // joined, accepted or returned; or else the step that implies it
	Restored    *Entry
	Synced      *Entry // or, after a return, the first playing
	Playing     *Entry // the first
	LastPlaying *Entry
	Stalls      []*Entry
	Dropped     *Entry
	Detected    *Entry
	Ended       *Entry // held or closed
	GaveUp      *Entry
	Released    *Entry // the slot was given up while this session was its holder

	seenByClient *Entry // the client's own first word that it was in, which is on the client's clock
	toldByServer bool   // the server has reported its opening
	toldByClient bool

	Listed   *Entry // the first active list that has it beside a newer session
	Unlisted *Entry // the first active list that leaves it out

	named     []*Entry // the steps that name its slot
	stated    []*Entry // the dropped, restored and playing steps that have a state or a tick
	numbered  []*Entry // the steps with both seq and count
	everHeld  bool     // some step held its slot, if only after it had ended
	mayBeLost bool     // a loss that names no session has the same time as its opening, and may be its own
	implied   bool     // opened by its catching up, as the reply before that was not reported
}

// Resume reports whether the session began by asking for an existing slot.
func (s *Session) Resume() bool {
	return s.Attempted != nil || s.Refused != nil || (s.Opened != nil && s.Entrance() != Fresh)
}

// Admitted reports whether the server ever counted the session.
func (s *Session) Admitted() bool {
	return s.Opened != nil || !s.Resume()
}

func (s *Session) pending() bool {
	return s.Attempted != nil && s.Opened == nil && s.Refused == nil
}

// Arrival is the first sign that the session reached the server.
func (s *Session) Arrival() *Entry {
	return Earliest(s.Attempted, s.Opened, s.Refused)
}

// Loss is the first sign that the session's link or its claim was gone.
func (s *Session) Loss() *Entry {
	first := Earliest(s.Dropped, s.Detected, s.Ended)
	if s.Dropped != nil && s.Dropped.At.Equal(first.At) {
		return s.Dropped // a sender may report the drop after its own reaction to it
	}
	return first
}

// SeenEnd is the session's end, unless that is only a tap's guess that it made way for another.
func (s *Session) SeenEnd() *Entry {
	if s.Ended.Is(reconnect.Closed) && s.Ended.Inferred {
		return nil
	}
	return s.Ended
}

// Held is the session's end, if that began a grace period.
func (s *Session) Held() *Entry {
	if s.Ended.Is(reconnect.Held) {
		return s.Ended
	}
	return nil
}

// Presented is the token that the session tried to resume with.
func (s *Session) Presented() reconnect.Token {
	for _, entry := range []*Entry{s.Attempted, s.Refused} {
		if entry != nil && entry.Token != (reconnect.Token{}) {
			return entry.Token
		}
	}
	return reconnect.Token{}
}

// Outlived reports whether the session ended well after a newer one opened. Where
// only a tap saw the newer one, the server may be using one ID for both.
func (s *Session) Outlived() bool {
	return s.Next != nil && s.Next.ID != s.ID && Follows(s.Ended, s.Next.Opened) &&
		(s.Next.Opened.By != reconnect.ByTap || s.Ended.By == reconnect.ByTap)
}

// Answer is the server's reply to the session's arrival.
func (s *Session) Answer() *Entry {
	return cmp.Or(s.Refused, s.Opened)
}

// note files an entry under its step.
func (s *Session) note(entry *Entry) {
	if entry.Slot != "" {
		s.named = append(s.named, entry)
	}
	if entry.State != nil && (entry.Is(reconnect.Restored) || entry.Is(reconnect.Playing)) ||
		entry.Is(reconnect.Dropped) && (entry.State != nil || entry.Tick != nil) {
		s.stated = append(s.stated, entry)
	}
	if entry.Seq != nil && entry.Count != nil {
		s.numbered = append(s.numbered, entry)
	}
	s.noteAccount(entry)
	switch entry.Step {
	case reconnect.Attempted:
		// Game code may hear of a resume only after its framework has kept it waiting.
		if !Over(s.Attempted, entry, Echo) {
			prefer(&s.Attempted, entry)
		}
	case reconnect.Refused:
		prefer(&s.Refused, entry)
	case reconnect.Joined, reconnect.Accepted:
		if s.Opened.Is(reconnect.Returned) || s.Opened.Is(reconnect.Playing) {
			s.Opened = nil // this witness can tell
		}
		prefer(&s.Opened, entry)
	case reconnect.Returned:
		s.Opened = cmp.Or(s.Opened, entry)
	case reconnect.Playing:
		s.notePlay(entry)
	case reconnect.GaveUp:
		prefer(&s.GaveUp, entry)
	case reconnect.Stalled:
		s.Stalls = append(s.Stalls, entry)
	case reconnect.Restored:
		prefer(&s.Restored, entry)
	case reconnect.Synced:
		if s.Detected == nil && s.Ended == nil && (s.Synced != nil || !s.Resume()) {
			s.Dropped = nil // the silence healed
		}
		if s.Synced.Is(reconnect.Playing) {
			s.Synced = nil
		}
		prefer(&s.Synced, entry)
	case reconnect.Dropped:
		s.noteDrop(entry)
	case reconnect.Detected:
		prefer(&s.Detected, entry)
	case reconnect.Held, reconnect.Closed:
		s.noteEnd(entry)
	case reconnect.Released:
		prefer(&s.Released, entry)
	}
}

func (s *Session) notePlay(entry *Entry) {
	s.Playing, s.LastPlaying = cmp.Or(s.Playing, entry), entry
	if s.Synced == nil && (s.implied || s.Resume()) {
		s.Synced = entry
	}
	// Only the client's word shows that the link works both ways.
	if entry.By == reconnect.ByClient && s.Detected == nil && s.Ended == nil && SurelyOver(s.Dropped, entry, Echo) {
		s.Dropped = nil
	}
}

// noteDrop keeps the last drop before anyone reacted: an earlier one healed.
func (s *Session) noteDrop(entry *Entry) {
	reaction := Earliest(s.Detected, s.Ended)
	if s.Dropped == nil {
		if !Over(reaction, entry, Echo) {
			s.Dropped = entry
		}
		return
	}
	// A client or a tap saw the drop itself; a server only knows when it last heard.
	hearsay := entry.FromServer() && !s.Dropped.FromServer() && !Over(s.Dropped, entry, Echo)
	if reaction == nil && s.Next == nil && !hearsay {
		s.Dropped = entry
	}
}

func (s *Session) noteEnd(entry *Entry) {
	s.everHeld = s.everHeld || entry.Is(reconnect.Held) && !entry.Inferred
	switch {
	case entry.By == reconnect.ByClient && entry.Step == reconnect.Closed && !entry.Reason.GoodCause():
		prefer(&s.Detected, entry) // the server may still count the session
	case entry.Step == reconnect.Held && s.Ended.Is(reconnect.Closed) && s.Next == nil && entry.By == s.Ended.By:
		s.Ended = entry // a sender that reports the close, then the hold
	default:
		prefer(&s.Ended, entry)
	}
}

// prefer keeps the first account of a step, unless a later one is the server's.
func prefer(kept **Entry, entry *Entry) {
	if *kept == nil || (entry.FromServer() && !(*kept).FromServer()) {
		*kept = entry
	}
}
