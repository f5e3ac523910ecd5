// Package wire is the protocol between the simulated server and its clients:
// one JSON object in each WebSocket text frame.
package wire

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Type says what a message is, and so which of its fields are set.
type Type string

// What a client sends. Its first message is Join or Resume.
const (
	Join    Type = "join"   // HalfRate
	Resume  Type = "resume" // Token, Client, Attempt, HalfRate
	Ack     Type = "ack"    // Serial, of the token that it now holds; after a resume, perhaps an input too
	Input   Type = "input"  // Seq, and the arena.Input
	Ping    Type = "ping"   // PingsPerTimeout times in each Timeout
	Leave   Type = "leave"
	Stalled Type = "stalled" // nothing has come of its inputs for StallAfter
)

// What the server sends. It closes the socket after Refused and Bye. A socket
// that closes with neither has dropped, and the client should resume.
const (
	Welcome Type = "welcome" // Session, Match, Slot, Resumed, the token, the terms, and the state at Tick
	Refused Type = "refused" // Reason
	Renew   Type = "token"   // the token
	Frame   Type = "frame"   // View
	Update  Type = "update"  // a Frame as it travels after a socket's first; only Encoder and Decoder see one
	Pong    Type = "pong"
	Bye     Type = "bye" // Reason
)

// PingsPerTimeout is high so that the server's count of silence starts close to
// the drop itself.
const PingsPerTimeout = 8

// StallAfter is how long a client waits for an input to take effect.
const StallAfter = 5 * time.Second

// Message is any message. One that has been sent is never changed, so a
// broadcast shares one among its receivers. The page's type is generated from it.
type Message struct {
	Type    Type             `json:"type" enum:"join,resume,ack,input,ping,leave,stalled,welcome,refused,token,frame,update,pong,bye"`
	Session string           `json:"session,omitempty"`
	Match   string           `json:"match,omitempty"`
	Slot    string           `json:"slot,omitempty"`
	Resumed bool             `json:"resumed,omitempty"`
	Reason  reconnect.Reason `json:"reason,omitempty"`

	// Client tells one run of a client from another, and Attempt counts its
	// connections. With them the server can ignore one that was given up and arrives late.
	Client  uint32 `json:"client,omitempty"`
	Attempt int    `json:"attempt,omitempty"`

	HalfRate bool `json:"half_rate,omitempty"` // a view every other tick is enough

	Token    string           `json:"token,omitempty"`
	Serial   int              `json:"serial,omitempty"`
	Lifetime reconnect.Millis `json:"lifetime_ms,omitempty"` // for display: only the server judges expiry

	Timeout reconnect.Millis `json:"timeout_ms,omitempty"` // the silence after which either end gives up
	Grace   reconnect.Millis `json:"grace_ms,omitempty"`

	Tick  int64        `json:"tick,omitempty"`
	State *arena.State `json:"state,omitempty"` // replaces the client's own
	// LiveState is the world's own state of a player who resumes, for their reports.
	LiveState *arena.State `json:"live_state,omitempty"`
	// Missed lists what happened to the player while away, and Omitted counts
	// the earlier events that no longer fit. State includes them all.
	Missed  []string `json:"missed,omitempty"`
	Omitted int      `json:"omitted,omitempty"`

	// Seq numbers an input from 1. In a welcome it is the last one applied, and
	// the client sends the later ones again.
	Seq int `json:"seq,omitempty"`
	arena.Input

	View *arena.View `json:"view,omitempty"`
}

// Hint tells a fault.Link what the message is.
func (m *Message) Hint() fault.Hint {
	switch {
	case m.Type == Welcome && m.Resumed:
		return fault.ResumeReply
	case m.Type == Welcome, m.Type == Refused:
		return fault.Refusal
	case m.Type == Ack:
		return fault.Synced
	default:
		return fault.Other
	}
}
