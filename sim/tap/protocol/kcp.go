package protocol

import (
	"encoding/binary"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// KCP is kcp2k, Mirror's default transport. Other libraries frame KCP in other ways.
const KCP Name = "kcp"

var kcp = &Protocol{
	Name: KCP, Title: "kcp2k", Transport: OverUDP, KeepsAlive: true,
	Summary:   "Mirror's KCP transport: connects, disconnects, and which end timed out.",
	Recognise: func(m Message) bool { return new(kcpParser).parse(m).is == connectPacket },
	NewReader: func() Reader { return &handshakeReader{parse: new(kcpParser).parse} },
}

// A datagram is a channel, a cookie of 4 bytes, and then KCP's segments or one unreliable message.
const (
	kcpReliable   = 1
	kcpUnreliable = 2
	kcpHeader     = 5 // bytes
	kcpSegment    = 24

	kcpPush = 81 // a segment's command
	kcpAck  = 82

	kcpHello      = 1 // a message's first byte
	kcpData       = 4
	kcpDisconnect = 5
)

// kcpSilenceMS is how long an end must have heard nothing for its disconnect to
// be a timeout. Each end pings every second, and the other acknowledges it.
const kcpSilenceMS = 3000

// kcpClock is what an end's segments show of its own clock, in milliseconds.
type kcpClock struct {
	now, heardAt uint32
	heard        bool // since its latest push
}

type kcpParser struct {
	clocks   [2]kcpClock
	attempts uint64
	accepted bool // the client has used the cookie that the server gave it
}

func (k *kcpParser) parse(m Message) packet {
	if len(m.Data) <= kcpHeader {
		return packet{}
	}
	channel, cookie, body := m.Data[0], binary.LittleEndian.Uint32(m.Data[1:]), m.Data[kcpHeader:]
	clock := &k.clocks[m.From]
	switch {
	case channel == kcpUnreliable && body[0] == kcpDisconnect && clock.now-clock.heardAt >= kcpSilenceMS:
		return packet{is: disconnectPacket, reason: reconnect.Timeout}
	case channel == kcpUnreliable && body[0] == kcpDisconnect:
		return packet{is: disconnectPacket}
	case channel == kcpUnreliable && body[0] == kcpData:
		return packet{is: dataPacket}
	case channel != kcpReliable:
		return packet{}
	}

	kind := clock.read(body)
	switch {
	case kind == acceptPacket && !m.FromServer() && cookie == 0:
		// A hello carries no id, but a client has no cookie only before it is accepted.
		if k.accepted {
			k.attempts, k.accepted = k.attempts+1, false
		}
		return packet{is: connectPacket, attempt: k.attempts}
	case kind == acceptPacket && !m.FromServer():
		kind = dataPacket
	}
	k.accepted = k.accepted || !m.FromServer() && cookie != 0
	return packet{is: kind}
}

// read goes through a datagram's segments. It gives acceptPacket if one is a hello.
func (c *kcpClock) read(segments []byte) packetKind {
	kind := otherPacket
	for len(segments) >= kcpSegment {
		field := func(at int) uint32 { return binary.LittleEndian.Uint32(segments[at:]) }
		conversation, command, sentAt, number, size := field(0), segments[4], field(8), field(12), field(20)
		rest := segments[kcpSegment:]
		if conversation != 0 || uint64(size) > uint64(len(rest)) {
			break
		}
		hello := command == kcpPush && number == 0 && size > 0 && rest[0] == kcpHello
		switch {
		case command == kcpAck:
			c.heard = true
		case command == kcpPush && (c.heard || hello || c.now == 0):
			*c = kcpClock{now: sentAt, heardAt: sentAt}
		case command == kcpPush:
			c.now = max(c.now, sentAt)
		}
		if hello {
			kind = acceptPacket
		} else if kind == otherPacket {
			kind = dataPacket
		}
		segments = rest[size:]
	}
	return kind
}
