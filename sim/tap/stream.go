package tap

import (
	"bytes"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/sim/fault"
)

const (
	// A stream waits for data with a small buffer of its own, and borrows a
	// large one only while more is surely coming.
	smallBuffer = 1 << 10
	largeBuffer = 256 << 10

	// lastWords is how long an end may go on sending after the other has closed.
	lastWords = 5 * time.Second
)

func newLargeBuffer() any { return new([largeBuffer]byte) }

// stream copies one direction of a WebSocket. It writes what it reads before it
// reads on, so a slow receiver slows the sender as it would without the tap.
type stream struct {
	*socket
	from    fault.End
	scanner scanner
	delays  delayLine
}

// run begins with what net/http had already read.
func (s *stream) run(early []byte) {
	defer s.streamEnded()
	s.pass(early)
	source, small := s.ends[s.from], make([]byte, smallBuffer)
	for {
		n, err := source.Read(small)
		s.pass(small[:n])
		if n == smallBuffer && err == nil {
			err = s.copyBurst()
		}
		if err != nil {
			break
		}
	}
	s.dispatch(s.tap.parting(s.session, s.pipe), nil)
	s.delays.drain()
}

func (s *stream) copyBurst() error {
	large := s.largeBuffers.Get().(*[largeBuffer]byte)
	defer s.largeBuffers.Put(large)
	for {
		n, err := s.ends[s.from].Read(large[:])
		s.pass(large[:n])
		if err != nil || n < largeBuffer && !s.scanner.inPayload {
			return err
		}
	}
}

// pass forwards a chunk in one piece, unless it has messages that say something:
// those are judged one by one, as a fault may strike between them.
func (s *stream) pass(chunk []byte) {
	for scanned := 0; scanned < len(chunk); {
		peek := maxMessage
		if s.session.underWay.Load() {
			peek = s.reader.peek()
		}
		consumed, found, ok := s.scanner.scan(chunk[scanned:], peek)
		scanned += consumed
		var signs []sign
		if ok {
			signs = s.read(found)
		}
		if len(signs) > 0 || scanned == len(chunk) {
			s.dispatch(signs, chunk[:scanned])
			chunk, scanned = chunk[scanned:], 0
		}
	}
}

func (s *stream) read(found message) []sign {
	found.from = s.from
	signs := s.reader.read(found)
	if found.closeCode != 0 && !slices.ContainsFunc(signs, func(s sign) bool { return s.says == bye }) {
		signs = append(signs, s.tap.parting(s.session, s.pipe)...)
	}
	return signs
}

// dispatch sends data on, or the end of the stream if data is nil.
func (s *stream) dispatch(signs []sign, data []byte) {
	switch passage := s.tap.send(s.session, s.from, signs); {
	case passage.lost:
	case passage.delayed || s.delays.busy():
		data := bytes.Clone(data)
		s.delays.add(len(data), func() {
			if !passage.delayed || passage.wait(s.done) && s.tap.arrive(s.session, s.from, signs) {
				s.write(data)
			}
		})
	default:
		s.write(data)
	}
}

func (s *stream) write(data []byte) {
	receiver := s.ends[opposite(s.from)]
	if data != nil {
		_, _ = receiver.Write(data) // a receiver that is gone ends the opposite stream
		return
	}
	// A full close with input unread would be a reset, which can overtake the close frame.
	if half, ok := receiver.(interface{ CloseWrite() error }); ok {
		_ = half.CloseWrite()
	}
	time.AfterFunc(lastWords, func() { receiver.Close() })
}
