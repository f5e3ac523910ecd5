package protocol

import (
	"cmp"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// A packet is what one datagram means to a UDP library's connection.
type packet struct {
	is      packetKind
	attempt uint64           // of a connect; its retransmissions have the same
	reason  reconnect.Reason // of a disconnect, if the wire shows more than who sent it
}

type packetKind int

const (
	otherPacket packetKind = iota // malformed, or no part of a connection
	connectPacket
	acceptPacket
	dataPacket
	disconnectPacket
)

// handshakeReader follows a UDP library that connects, accepts and disconnects.
// None of them knows a player, so a new connection is never shown to be a resume.
type handshakeReader struct {
	parse   func(Message) packet
	stage   handshakeStage
	attempt uint64
	endedBy fault.End
}

type handshakeStage int

const (
	unseen     handshakeStage = iota
	connecting                // until the server accepts or rejects
	adopted                   // the connection is older than the tap, and the server has yet to answer
	connected
	disconnected // by one end
	abandoned    // by both
)

func (*handshakeReader) Peek(fault.End) int { return 0 }

func (h *handshakeReader) Read(m Message) []Sign {
	switch p := h.parse(m); {
	case p.is == connectPacket && (h.stage == unseen || h.stage == adopted || p.attempt != h.attempt):
		h.stage, h.attempt = connecting, p.attempt
		return []Sign{{Says: Hello}}
	case p.is == dataPacket && h.stage == unseen:
		h.stage = adopted
		return []Sign{{Says: Hello}, {Says: Traffic}}
	case p.is == acceptPacket && h.stage == connecting, p.is == dataPacket && h.stage == adopted && m.FromServer():
		h.stage = connected
		return []Sign{{Says: Welcome}, {Says: Traffic}}
	case p.is == dataPacket && (h.stage == connected || h.stage == adopted):
		return traffic
	case p.is == disconnectPacket && h.stage != unseen && h.stage < disconnected:
		sign := h.ending(m, p.reason)
		h.stage, h.endedBy = disconnected, m.From
		return []Sign{sign}
	case p.is == disconnectPacket && p.reason == reconnect.Timeout && h.stage == disconnected && m.From != h.endedBy:
		h.stage = abandoned // each end of a dead link gives up on its own
		return []Sign{{Says: Bye, Reason: p.reason}}
	}
	return nil
}

func (h *handshakeReader) ending(m Message, reason reconnect.Reason) Sign {
	says, usual := Bye, reconnect.Left
	if m.FromServer() && h.stage == connected {
		usual = reconnect.Kicked
	} else if m.FromServer() {
		says, usual = Refusal, "rejected"
	}
	return Sign{Says: says, Reason: cmp.Or(reason, usual)}
}
