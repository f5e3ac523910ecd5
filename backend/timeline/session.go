package timeline

import (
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
	Slot     int      // shared by a session and those that resume it
	Previous *Session // who held the slot when this one appeared
	Next     *Session // the session whose opening superseded this one
	Foreign  bool     // another client's refused attempt
	Burned   bool     // refused a spent token whose successor was never acknowledged

	First     *Entry
	Attempted *Entry
	Refused   *Entry
	Opened    *Entry // joined or accepted
	Restored  *Entry
	Synced    *Entry
	Dropped   *Entry
	Detected  *Entry
	Ended     *Entry // held or closed
	Released  *Entry // the slot was given up while this session was its holder

	Listed   *Entry // the first active list that has it beside a newer session
	Unlisted *Entry // the first active list that leaves it out

	implied bool // opened by its catching up, as the reply before that was not reported
}

// Resume reports whether the session began by asking for an existing slot.
func (s *Session) Resume() bool {
	return s.Attempted != nil || s.Refused != nil || (s.Opened != nil && s.Opened.Step != reconnect.Joined)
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
	return s.Next != nil && s.Next.ID != s.ID && Over(s.Next.Opened, s.Ended, Slack) &&
		(s.Next.Opened.By != reconnect.ByTap || s.Ended.By == reconnect.ByTap)
}

// KilledWithPrevious reports whether the server ended the session together with
// the one it replaced, though its own link was sound.
func (s *Session) KilledWithPrevious() bool {
	old := s.Previous
	if s.Opened == nil || s.Loss() != s.Ended || old == nil {
		return false
	}
	// From a source that reports no drops, a hold, a resume and a hold are a flapping link.
	flapping := old.Held().Before(s.Arrival()) && s.Held() != nil
	if old.Dropped == nil && (flapping || !s.Resume()) {
		return false
	}
	apart, known := Between(old.Ended, s.Ended)
	return known && apart.Abs() <= Cleanup && !s.Ended.Reason.GoodCause() && s.Ended.Reason != reconnect.GraceExpired
}

// ReleasedWhileOpen reports whether the slot was taken from under the session.
func (s *Session) ReleasedWhileOpen() bool {
	if s.Released == nil || s.Released.Reason.GoodCause() || s.Released.Inferred {
		return false
	}
	loss := s.Loss()
	switch {
	case loss == nil:
		// A sender that never reports a loss proves nothing by omitting this one.
		return s.Previous != nil && s.Previous.Slot == s.Slot && s.Previous.Loss() != nil
	case s.Ended.Is(reconnect.Closed) && s.Ended.Reason == reconnect.GraceExpired:
		return s.Opened.Is(reconnect.Accepted)
	default:
		return s.Released.Before(loss) && !loss.Reason.GoodCause()
	}
}

// note files an entry under its step.
func (s *Session) note(entry *Entry) {
	switch entry.Step {
	case reconnect.Attempted:
		// Game code may hear of a resume only after its framework has kept it waiting.
		if !Over(s.Attempted, entry, Echo) {
			prefer(&s.Attempted, entry)
		}
	case reconnect.Refused:
		prefer(&s.Refused, entry)
	case reconnect.Joined, reconnect.Accepted:
		prefer(&s.Opened, entry)
	case reconnect.Restored:
		prefer(&s.Restored, entry)
	case reconnect.Synced:
		if s.Detected == nil && s.Ended == nil && (s.Synced != nil || !s.Resume()) {
			s.Dropped = nil // the silence healed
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
