// Package session holds a model server's rules for slots, tokens and the grace
// period. It is a pure state machine: time is an argument, messages leave through
// a Peer, and what happened leaves as reconnect.Events.
package session

import (
	"encoding/json"
	"strconv"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// Host is what all of a server's matches share, and all that survives a crash.
type Host struct {
	signer   signer
	run      int64 // when it started, which tells its tokens from those of an earlier Host with the same key
	policy   func() reconnect.Policy
	observe  func(reconnect.Event)
	sessions int
}

// NewHost makes a Host that signs tokens with key. It asks for the policy each
// time it needs one. With a nil observe, no event is made.
func NewHost(now time.Time, key []byte, policy func() reconnect.Policy, observe func(reconnect.Event)) *Host {
	return &Host{signer: newSigner(key), run: now.UnixNano(), policy: policy, observe: observe}
}

// Connect gives a new connection its session, which has no slot yet. The cause
// is the fault that made the client, if one did.
func (h *Host) Connect(caller wire.Caller, peer Peer, cause fault.Kind) *Session {
	return &Session{Caller: caller, host: h, peer: peer, cause: cause}
}

// name numbers sessions in the order in which the server hears from them.
func (h *Host) name(s *Session) {
	if s.ID == "" {
		h.sessions++
		s.ID = "s" + strconv.Itoa(h.sessions)
	}
}

func (h *Host) terms(s *Session) reconnect.Terms {
	return h.policy().For(s.Attributes)
}

// detail fills in an event. It runs only if someone is listening, so a server
// alone pays nothing for fingerprints and JSON.
type detail func(*reconnect.Event)

func (s *Session) record(at time.Time, step reconnect.Step, reason reconnect.Reason, fill detail) {
	if s.host.observe == nil {
		return
	}
	event := reconnect.Event{
		At: at, Step: step, Player: s.Player, Match: s.Match, Session: s.ID,
		Reason: reason, By: reconnect.ByServer, Fault: string(s.cause),
	}
	if fill != nil {
		fill(&event)
	}
	s.host.observe(event)
}

// snapshot is a player's state at a tick.
type snapshot struct {
	tick  int64
	state arena.State
}

func (s snapshot) fill(event *reconnect.Event) {
	event.Tick, event.State = &s.tick, encode(s.state)
}

// encode takes only this package's own values, which always have a JSON form.
func encode(value any) json.RawMessage {
	encoded, _ := json.Marshal(value)
	return encoded
}
