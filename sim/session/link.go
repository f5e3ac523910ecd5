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
	stall    *stall
	dropped  bool
	detected bool
}

// stall is a silence that counts as a drop only if an end gives up before it
// heals.
type stall struct {
	from, until time.Time
	client      snapshot
	cause       fault.Kind
}

// Stalled notes that nothing gets through for a time. The cause is empty unless
// the fault was injected.
func (s *Session) Stalled(now, until time.Time, cause fault.Kind) {
	switch earlier := s.link.stall; {
	case !s.open():
	case earlier == nil || now.After(earlier.until):
		s.link.stall = &stall{from: now, until: until, client: s.slot.snapshot(), cause: cause}
	case until.After(earlier.until):
		earlier.until = until
	}
}

// Severed notes that the link is gone for good, whether or not the server sees it.
func (s *Session) Severed(now time.Time, cause fault.Kind) {
	s.Stalled(now, now, cause)
	s.dropped(now)
}

// Detected notes that the client has given up on the connection.
func (s *Session) Detected(now time.Time) {
	s.gaveUp()
	if s.link.dropped && !s.link.detected {
		s.link.detected = true
		s.record(now, reconnect.Detected, "", func(event *reconnect.Event) { event.By = reconnect.ByClient })
	}
}

func (s *Session) heard(now time.Time) {
	if s.link.stall != nil && !now.Before(s.link.stall.until) {
		s.link.stall = nil
	}
}

// gaveUp turns a stall, if there is one, into a drop.
func (s *Session) gaveUp() {
	if s.link.stall != nil {
		s.dropped(s.link.stall.from)
	}
}

// dropped records the drop once: from the start of a stall, or else at a time.
func (s *Session) dropped(at time.Time) {
	if s.link.dropped || !s.open() {
		return
	}
	s.link.dropped = true
	stall := s.link.stall
	if stall != nil {
		at, s.cause = stall.from, stall.cause
	}
	s.record(at, reconnect.Dropped, "", func(event *reconnect.Event) {
		event.Attributes = s.Attributes
		if stall != nil {
			event.By = reconnect.ByClient
			stall.client.fill(event)
		}
	})
}
