package tap

import "encoding/binary"

// The WebSocket opcodes and header bits of RFC 6455 that a scanner tells apart.
const (
	opContinuation = 0x0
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

// maxMessage is the most of one message, or of one HTTP body, that is read.
const maxMessage = 1 << 20

// scanner follows one direction of a WebSocket as its bytes go by. It changes
// none of them and holds none back, so a stream that it misreads still flows.
type scanner struct {
	inflater *inflater // nil unless compression was negotiated

	header     [maxHeader]byte
	headerSize int    // bytes of the header seen so far
	inPayload  bool   // the header is complete
	remaining  uint64 // payload bytes yet to come
	mask       [4]byte
	position   int // in the mask

	compressed bool
	keep       int // how much of this message to collect
	payload    []byte
	control    []byte // apart from payload, as a control frame may interrupt a message
}

// scan consumes chunk up to the end of the next data message or close frame,
// or all of it if none ends there. Of a message that begins, it keeps the first
// peek bytes, which are good until the next call; a peek of 0 skips it.
func (s *scanner) scan(chunk []byte, peek int) (consumed int, found message, ok bool) {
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

func (s *scanner) readHeader(chunk []byte, peek int) (consumed int) {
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

func (s *scanner) opcode() byte { return s.header[0] & 0x0F }

func (s *scanner) beginFrame(peek int) {
	switch {
	case s.opcode()&bitControl != 0:
		s.control = s.control[:0]
	case s.opcode() != opContinuation:
		s.compressed = s.header[0]&bitCompressed != 0
		s.keep, s.payload = peek, s.payload[:0]
		if s.compressed && peek > 0 {
			s.keep = maxMessage // later messages may refer to any part of this one
		}
	}
}

func (s *scanner) readPayload(chunk []byte) (consumed int) {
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
func (s *scanner) collect(buffer, chunk []byte, limit int) []byte {
	start := len(buffer)
	buffer = append(buffer, chunk[:min(len(chunk), limit-start)]...)
	if s.mask != [4]byte{} {
		for i := range buffer[start:] {
			buffer[start+i] ^= s.mask[(s.position+i)%4]
		}
	}
	s.position = (s.position + len(chunk)) % 4
	return buffer
}

func (s *scanner) endFrame(peek int) (message, bool) {
	s.inPayload = false
	switch {
	case s.opcode() == opClose && len(s.control) < 2:
		return message{closeCode: noStatus}, true
	case s.opcode() == opClose:
		return message{closeCode: max(1, int(binary.BigEndian.Uint16(s.control)))}, true
	case s.opcode()&bitControl != 0, s.header[0]&bitFinal == 0, s.keep == 0:
		return message{}, false
	}
	data := s.payload
	if cap(data) > smallBuffer {
		s.payload = nil // an idle connection keeps no large buffer
	}
	if s.compressed {
		data = s.inflater.inflate(data)
	}
	return message{data: data[:min(len(data), peek)]}, len(data) > 0
}
