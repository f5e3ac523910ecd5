package protocol

import (
	"encoding/binary"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// LiteNetLib is the UDP library under FishNet's Tugboat transport.
const LiteNetLib Name = "litenetlib"

var liteNetLib = &Protocol{
	Name: LiteNetLib, Title: "LiteNetLib", Transport: OverUDP, KeepsAlive: true,
	Summary:   "FishNet's Tugboat, and other games on LiteNetLib 1 or 2: connects, rejections and disconnects.",
	Recognise: func(m Message) bool { return new(liteNetParser).parse(m).is == connectPacket },
	NewReader: func() Reader { return &handshakeReader{parse: new(liteNetParser).parse} },
}

// The low five bits of a datagram say what it is. These are version 1's numbers.
// Version 2 put one more before them, and kept the protocol's id.
const (
	liteNetConnect         = 5
	liteNetAccept          = 6
	liteNetDisconnect      = 7
	liteNetMerged          = 12 // the last that is part of a live connection
	liteNetPeerNotFound    = 14
	liteNetInvalidProtocol = 15

	liteNetProtocolID = 13
)

type liteNetParser struct {
	shift byte // 1 for version 2, as the latest connect showed
}

func (l *liteNetParser) parse(m Message) packet {
	if len(m.Data) == 0 {
		return packet{}
	}
	number := m.Data[0] & 0x1f
	if !m.FromServer() && (number == liteNetConnect || number == liteNetConnect+1) && isLiteNetConnect(m.Data) {
		l.shift = number - liteNetConnect
		return packet{is: connectPacket, attempt: binary.LittleEndian.Uint64(m.Data[5:])} // the time of its first try
	}
	switch number -= min(l.shift, number); {
	case number == liteNetAccept && m.FromServer():
		return packet{is: acceptPacket}
	case number == liteNetDisconnect:
		return packet{is: disconnectPacket}
	case number == liteNetInvalidProtocol && len(m.Data) == 1 && m.FromServer():
		return packet{is: disconnectPacket, reason: "invalid_protocol"}
	case number >= liteNetPeerNotFound && len(m.Data) == 2 && m.Data[1] == 1 && m.FromServer():
		// The server's last word to an address that it does not know. The client then gives the link up.
		return packet{is: disconnectPacket, reason: reconnect.ConnectionLost}
	case number <= liteNetMerged:
		return packet{is: dataPacket}
	}
	return packet{}
}

// isLiteNetConnect checks the protocol's id, and the size of the IPv4 or IPv6 address that follows the header.
func isLiteNetConnect(data []byte) bool {
	const header = 18
	return len(data) >= header+16 && binary.LittleEndian.Uint32(data[1:]) == liteNetProtocolID &&
		(data[header-1] == 16 || data[header-1] == 28)
}
