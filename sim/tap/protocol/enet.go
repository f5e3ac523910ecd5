package protocol

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// ENet is the UDP library under Godot's multiplayer, and many a game of its own.
const ENet Name = "enet"

var enet = &Protocol{
	Name: ENet, Title: "ENet", Transport: OverUDP, KeepsAlive: true,
	Summary:   "Godot's multiplayer, and other games on ENet 1.3: connects and disconnects.",
	Recognise: func(m Message) bool { return new(enetParser).parse(m).is == connectPacket },
	NewReader: func() Reader { return &handshakeReader{parse: new(enetParser).parse} },
}

// A datagram starts with 16 bits that hold these flags and the peer that it is
// for. Then come a time, if flagged, a checksum, if the game turned that on, and
// the commands.
const (
	enetHasTime    = 1 << 15
	enetCompressed = 1 << 14
	enetNoPeer     = 0x0fff // only a connect is sent to it
	enetChecksum   = 4      // bytes
)

// The commands that matter, in the low four bits of a command's first byte.
const (
	enetConnect    = 2
	enetVerify     = 3
	enetDisconnect = 4
)

// enetCommands gives each command's fixed size, and where the length of its payload stands, if it has one.
var enetCommands = [16]struct{ size, lengthAt int }{
	1: {8, 0}, enetConnect: {48, 0}, enetVerify: {44, 0}, enetDisconnect: {8, 0}, 5: {4, 0},
	6: {6, 4}, 7: {8, 6}, 8: {24, 6}, 9: {8, 6}, 10: {12, 0}, 11: {16, 0}, 12: {24, 6},
}

type enetParser struct {
	checksum int  // bytes; the connect's size gives it away
	asking   bool // the server has not answered the latest connect
}

func (e *enetParser) parse(m Message) packet {
	if len(m.Data) < 6 {
		return packet{}
	}
	header, body := binary.BigEndian.Uint16(m.Data), m.Data[2:]
	if header&enetHasTime != 0 {
		body = body[2:]
	}
	if header&enetNoPeer == enetNoPeer && !m.FromServer() {
		return e.connect(header, body)
	}
	answers := e.asking && m.FromServer()
	e.asking = e.asking && !answers
	switch compressed := header&enetCompressed != 0; {
	case compressed && answers: // a server that will not accept stays silent
		return packet{is: acceptPacket}
	case compressed:
		return packet{is: dataPacket}
	default:
		return packet{is: enetKindOf(body[min(e.checksum, len(body)):])}
	}
}

func (e *enetParser) connect(header uint16, body []byte) packet {
	size := enetCommands[enetConnect].size
	switch extra := len(body) - size; {
	case header == enetHasTime|enetCompressed|enetNoPeer && extra < enetChecksum && len(body) >= size/2:
		// The compressor is the game's choice, so the command stays unread.
	case header == enetHasTime|enetNoPeer && (extra == 0 || extra == enetChecksum) && body[extra]&0x0f == enetConnect:
		e.checksum = extra
	default:
		return packet{}
	}
	e.asking = true
	// The end of the command holds a random id, and no time or checksum that a retransmission would change.
	return packet{is: connectPacket, attempt: xxhash.Sum64(body[enetChecksum:])}
}

// enetKindOf looks through a datagram's commands, of which acknowledgements come first.
func enetKindOf(commands []byte) packetKind {
	kind := otherPacket
	for len(commands) > 0 {
		number := commands[0] & 0x0f
		command := enetCommands[number]
		switch {
		case command.size == 0 || len(commands) < command.size:
			return kind
		case number == enetVerify:
			return acceptPacket
		case number == enetDisconnect:
			return disconnectPacket
		case command.lengthAt > 0:
			command.size += int(binary.BigEndian.Uint16(commands[command.lengthAt:]))
		}
		kind, commands = dataPacket, commands[min(command.size, len(commands)):]
	}
	return kind
}
