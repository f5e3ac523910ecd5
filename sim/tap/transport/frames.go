package transport

import (
	"crypto/subtle"
	"encoding/binary"
	"sync"

	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// The WebSocket opcodes and header bits of RFC 6455 that a frameScanner tells apart.
const (
	opContinuation = 0x0
	opText         = 0x1
	opClose        = 0x8

	bitFinal      = 0x80
	bitCompressed = 0x40
	bitControl    = 0x08
	bitMasked     = 0x80

	maxHeader  = 14
	maxControl = 125

	// noStatus is the code of a close frame that carries none.
	noStatus = 1005
)

// frameScanner finds the data messages and close frames of one direction of a WebSocket.
type frameScanner struct {
	inflater *inflater // nil unless compression was negotiated

	header     [maxHeader]byte
	headerSize int    // bytes of the header seen so far
	inPayload  bool   // the header is complete
	remaining  uint64 // payload bytes yet to come
	mask       [4]byte
	position   int // in the mask

	kind       protocol.Kind
	compressed bool
	keep       int // how much of this message to collect
	payload    []byte
	control    []byte // apart from payload, as a control frame may interrupt a message
}

func (s *frameScanner) scan(chunk []byte, peek int) (consumed int, found protocol.Message, ok bool) {
	for consumed < len(chunk) && !ok {
		if !s.inPayload {
			consumed += s.readHeader(chunk[consumed:], peek)
		}
		if s.inPayload {
			consumed += s.readPayload(chunk[consumed:])
			if s.remaining == 0 {
				found, ok = s.endFrame(peek)
			}
		}
	}
	return consumed, found, ok
}

func (s *frameScanner) readHeader(chunk []byte, peek int) (consumed int) {
	seen := s.headerSize
	s.headerSize += copy(s.header[seen:], chunk)
	size, length := 2, uint64(s.header[1]&^bitMasked)
	switch length {
	case 126:
		size, length = 4, uint64(binary.BigEndian.Uint16(s.header[2:]))
	case 127:
		size, length = 10, binary.BigEndian.Uint64(s.header[2:])
	}
	s.mask = [4]byte{}
	if s.header[1]&bitMasked != 0 {
		size += copy(s.mask[:], s.header[size:])
	}
	if s.headerSize < size {
		return len(chunk)
	}
	s.headerSize, s.inPayload, s.remaining, s.position = 0, true, length, 0
	s.beginFrame(peek)
	return size - seen
}

func (s *frameScanner) opcode() byte { return s.header[0] & 0x0F }

func (s *frameScanner) beginFrame(peek int) {
	switch {
	case s.opcode()&bitControl != 0:
		s.control = s.control[:0]
	case s.opcode() != opContinuation:
		s.compressed = s.header[0]&bitCompressed != 0
		s.kind, s.keep, s.payload = protocol.Binary, peek, s.payload[:0]
		if s.opcode() == opText {
			s.kind = protocol.Text
		}
		if s.compressed && peek > 0 {
			s.keep = protocol.Whole // later messages may refer to any part of this one
		} else if s.compressed {
			s.inflater.skip()
		}
		if min(s.remaining, uint64(s.keep)) > keptBuffer {
			s.payload = (*largePayloads.Get().(*[]byte))[:0]
		}
	}
}

var largePayloads = sync.Pool{New: func() any { return new([]byte) }}

// release ends the life of a data message that scan found, so that an idle connection keeps no large buffer.
func (s *frameScanner) release(found protocol.Message) {
	if found.Kind != protocol.Close && cap(s.payload) > keptBuffer {
		largePayloads.Put(new(s.payload))
		s.payload = nil
	}
}

func (s *frameScanner) readPayload(chunk []byte) (consumed int) {
	chunk = chunk[:min(uint64(len(chunk)), s.remaining)]
	s.remaining -= uint64(len(chunk))
	if s.opcode()&bitControl != 0 {
		s.control = s.collect(s.control, chunk, maxControl)
	} else {
		s.payload = s.collect(s.payload, chunk, s.keep)
	}
	return len(chunk)
}

// collect appends chunk, unmasked, to a buffer that may grow to limit.
func (s *frameScanner) collect(buffer, chunk []byte, limit int) []byte {
	start := len(buffer)
	buffer = append(buffer, chunk[:min(len(chunk), limit-start)]...)
	if s.mask != [4]byte{} {
		unmask(buffer[start:], s.mask, s.position)
	}
	s.position = (s.position + len(chunk)) % 4
	return buffer
}

func unmask(data []byte, mask [4]byte, position int) {
	var key [256]byte // the mask many times over, so that the processor's wide instructions can be used
	for i := range mask {
		key[i] = mask[(position+i)%4]
	}
	for filled := len(mask); filled < min(len(data), len(key)); filled *= 2 {
		copy(key[filled:], key[:filled])
	}
	for len(data) > 0 {
		data = data[subtle.XORBytes(data, data, key[:]):]
	}
}

func (s *frameScanner) endFrame(peek int) (protocol.Message, bool) {
	s.inPayload = false
	switch {
	case s.opcode() == opClose && len(s.control) < 2:
		return protocol.Message{Kind: protocol.Close, CloseCode: noStatus}, true
	case s.opcode() == opClose:
		code := int(binary.BigEndian.Uint16(s.control))
		return protocol.Message{Kind: protocol.Close, CloseCode: code, Data: s.control[2:]}, true
	case s.opcode()&bitControl != 0, s.header[0]&bitFinal == 0, s.keep == 0:
		return protocol.Message{}, false
	}
	data := s.payload
	if s.compressed {
		data = s.inflater.inflate(data)
	}
	found := protocol.Message{Kind: s.kind, Data: data[:min(len(data), peek)]}
	if len(found.Data) == 0 {
		s.release(found)
	}
	return found, len(found.Data) > 0
}
