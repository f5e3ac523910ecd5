package session

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// linkState is the client's side of the story, which the simulated network
// knows and a server would not. It feeds the dropped and detected events. No
// rule of the server reads it.
type linkState struct {
	silence  *silence
	dropped  bool
	detected bool
}

// silence counts as a drop only if an end gives up before it heals.
type silence struct {
	from, until time.Time
	client      snapshot
	cause       fault.Kind
}

// Silenced notes that nothing gets through for a time. The cause is empty unless
// the fault was injected.
func (s *Session) Silenced(now, until time.Time, cause fault.Kind) {
	switch earlier := s.link.silence; {
	case !s.open():
	case earlier == nil || now.After(earlier.until):
		s.link.silence = &silence{from: now, until: until, client: s.slot.snapshot(), cause: cause}
	case until.After(earlier.until):
		earlier.until = until
	}
}

// Severed notes that the link is gone for good, whether or not the server sees it.
func (s *Session) Severed(now time.Time, cause fault.Kind) {
	s.Silenced(now, now, cause)
	s.dropped(now)
}

// Detected notes that the client has given up on the connection.
func (s *Session) Detected(now time.Time) {
	s.abandoned()
	if s.link.dropped && !s.link.detected {
		s.link.detected = true
		s.Note(now, reconnect.Detected)
	}
}

// Note records a step that only the session's client can see.
func (s *Session) Note(now time.Time, step reconnect.Step) {
	s.record(now, step, "", func(event *reconnect.Event) { event.By = reconnect.ByClient })
}

func (s *Session) heard(now time.Time) {
	if s.link.silence != nil && !now.Before(s.link.silence.until) {
		s.link.silence = nil
	}
}

// abandoned turns a silence, if there is one, into a drop.
func (s *Session) abandoned() {
	if s.link.silence != nil {
		s.dropped(s.link.silence.from)
	}
}

// dropped records the drop once: from the start of a silence, or else at a time.
func (s *Session) dropped(at time.Time) {
	if s.link.dropped || !s.open() {
		return
	}
	s.link.dropped = true
	silent := s.link.silence
	if silent != nil {
		at, s.cause = silent.from, silent.cause
	}
	s.record(at, reconnect.Dropped, "", func(event *reconnect.Event) {
		event.Attributes = s.Attributes
		if silent != nil {
			event.By = reconnect.ByClient
			silent.client.fill(event)
		}
	})
}
