package session

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// CanBeHit is the game's one assertion.
const CanBeHit = "a player in play can be hit"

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

	client  uint32
	attempt int

	host    *Host
	peer    Peer
	phase   phase
	slot    *slot
	heardAt time.Time
	timeout time.Duration // as told to the client, which paces its pings by it
	cause   fault.Kind    // the injected fault behind what is happening to it
	link    linkState

	resumedAt time.Time // zero for a session that joined
	playsOnAt time.Time // an input from then on shows that a refused attempt was not its own
	synced    bool
	played    bool // one of its inputs has been applied
}

// Greet notes what a join or resume says of its client.
func (s *Session) Greet(greeting *wire.Message) {
	s.HalfRate, s.client, s.attempt = greeting.HalfRate, greeting.Client, greeting.Attempt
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
		s.input(now, message)
	case wire.Stalled:
		if !s.played { // or else the network held up the input, which came just ahead of this
			s.Note(now, reconnect.Stalled)
		}
	case wire.Ack:
		s.acknowledge(now, message.Serial)
		s.input(now, message) // if it carries one
	case wire.Leave:
		s.slot.release(now, reconnect.Left)
	}
}

// input applies an input. It makes an event only when that proves something: that
// the player is back in play, or played on while another client was refused.
func (s *Session) input(now time.Time, message *wire.Message) {
	l := s.slot
	if !l.table.rules.takesInput(s, now) || !l.table.world.Apply(l.avatar, message.Seq, message.Input) {
		return
	}
	back, playsOn := !s.played && !s.resumedAt.IsZero(), !s.playsOnAt.IsZero() && !now.Before(s.playsOnAt)
	if s.played = true; playsOn {
		s.playsOnAt = time.Time{}
	} else if !back {
		return
	}
	s.record(now, reconnect.Playing, "", func(event *reconnect.Event) {
		event.Slot = l.name
		l.countInputs(event)
	})
	if l.avatar.Shielded() && !l.avatar.Away {
		s.record(now, reconnect.Failed, "", func(event *reconnect.Event) { event.What = CanBeHit })
	}
}

func (s *Session) acknowledge(now time.Time, serial int) {
	if serial != s.slot.issued.Serial {
		return
	}
	s.slot.retireOldToken()
	if !s.synced { // after a join too, which shows that this sender reports the step
		s.phase, s.synced = playing, true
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
	if !s.open() && s.slot.latest.open() && s.slot.table.rules.oldEndHolds {
		s.slot.hold(now, s, reconnect.ConnectionLost)
	}
	if closing := s.slot.table.rules.sessionToClose(s); closing != nil && closing.open() {
		closing.lose(now, reconnect.ConnectionLost)
	}
}

// lose ends a session whose client may come back.
func (s *Session) lose(now time.Time, reason reconnect.Reason) {
	s.end()
	if len(s.slot.sessions) == 0 || s.slot.table.rules.oldEndHolds {
		s.slot.hold(now, s, reason)
	} else {
		s.record(now, reconnect.Closed, reason, s.slot.countInputs)
	}
}

// dismiss ends a session and tells its client why, so that it does not retry.
// A server that has crashed tells nobody anything.
func (s *Session) dismiss(now time.Time, reason reconnect.Reason) {
	if reason != reconnect.ServerError {
		s.peer.Send(&wire.Message{Type: wire.Bye, Reason: reason})
	}
	s.close(now, reason)
}

func (s *Session) close(now time.Time, reason reconnect.Reason) {
	s.end()
	s.record(now, reconnect.Closed, reason, s.slot.countInputs)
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
