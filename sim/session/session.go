package session

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// Peer is the server's end of a connection. Neither call may reach back into
// the server before it returns.
type Peer interface {
	Send(*wire.Message)
	Close()
}

// phase is where a session is in its life. It only moves forward.
type phase int

const (
	greeting phase = iota // left by a join, a resume or a refusal
	syncing               // left when the client acknowledges its new token
	playing               // left by a close, silence, a takeover or the end of the slot
	ended
)

// Session is one connection's claim on a slot.
type Session struct {
	wire.Caller        // Match is the session's own once it has a slot
	ID          string // empty until it joins or resumes
	HalfRate    bool   // its greeting said that a view every other tick is enough

	host    *Host
	peer    Peer
	phase   phase
	slot    *slot
	heardAt time.Time
	timeout time.Duration // as told to the client, which paces its pings by it
	cause   fault.Kind    // the injected fault behind what is happening to it
	link    linkState
}

// Greeting reports whether the session has yet to join or resume.
func (s *Session) Greeting() bool { return s.phase == greeting }

func (s *Session) open() bool { return s.phase == syncing || s.phase == playing }

// Receive handles a message that follows the join or resume.
func (s *Session) Receive(now time.Time, message *wire.Message) {
	if !s.open() {
		return
	}
	s.heardAt = now
	s.heard(now)
	switch message.Type {
	case wire.Ping:
		s.peer.Send(&wire.Message{Type: wire.Pong})
	case wire.Input:
		s.slot.table.world.Apply(s.slot.avatar, message.Seq, message.Input)
	case wire.Ack:
		s.acknowledge(now, message.Serial)
	case wire.Leave:
		s.slot.release(now, reconnect.Left)
	}
}

func (s *Session) acknowledge(now time.Time, serial int) {
	if serial != s.slot.issued.Serial {
		return
	}
	s.slot.retireOldToken()
	if s.phase == syncing {
		s.phase = playing
		s.slot.missed, s.slot.omitted = nil, 0
		s.record(now, reconnect.Synced, "", nil)
		s.cause = ""
	}
}

// Closed tells the server that the session's socket has closed.
func (s *Session) Closed(now time.Time) {
	if s.slot == nil {
		s.phase = ended
		return
	}
	s.dropped(now)
	if closing := s.slot.table.rules.sessionToClose(s); closing != nil && closing.open() {
		closing.lose(now, reconnect.ConnectionLost)
	}
}

// lose ends a session whose client may come back.
func (s *Session) lose(now time.Time, reason reconnect.Reason) {
	s.end()
	if len(s.slot.sessions) == 0 {
		s.slot.hold(now, s, reason)
	} else {
		s.record(now, reconnect.Closed, reason, nil)
	}
}

// dismiss ends a session and tells its client why, so that it does not retry.
// A server that has crashed tells nobody anything.
func (s *Session) dismiss(now time.Time, reason reconnect.Reason) {
	if reason != reconnect.ServerError {
		s.peer.Send(&wire.Message{Type: wire.Bye, Reason: reason})
	}
	s.end()
	s.record(now, reconnect.Closed, reason, nil)
}

// Hangup closes the connection of a session that never took a slot.
func (s *Session) Hangup() {
	s.phase = ended
	s.peer.Close()
}

func (s *Session) end() {
	s.Hangup()
	s.slot.remove(s)
}
