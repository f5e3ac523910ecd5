package transport

import (
	"bytes"
	"errors"
	"io"
	"slices"
	"sync/atomic"
	"time"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// lastWords is how long an end of a WebSocket may go on sending after the other has closed.
const lastWords = 5 * time.Second

// A framer finds the messages in one direction's bytes as they go by. It changes
// none of them and holds none back, so a stream that it misreads still flows.
type framer interface {
	// scan consumes chunk up to the end of the next message, or all of it if none
	// ends there. Of a message that begins, it keeps the first peek bytes, which
	// are good until the next call. A peek of 0 skips it.
	scan(chunk []byte, peek int) (consumed int, found protocol.Message, ok bool)
}

// stream copies one direction of a pipe. It writes what it reads before it reads
// on, so a slow receiver slows the sender as it would without the tap.
type stream struct {
	*pipe
	from     fault.End
	receiver io.WriteCloser
	framer   framer
	delays   delayLine
	tally    *atomic.Int64 // of the bytes written; nil if the connection counts them itself
}

// run copies until the sender is done, and all that it sent is delivered or lost. It
// begins with what has already been read, and calls done at the end.
func (s *stream) run(from source, chunk []byte, done func()) {
	frames, _ := s.framer.(*frameScanner)
	for err := error(nil); ; chunk, err = from.next(frames != nil && frames.inPayload) {
		parsed := s.pass(chunk)
		if err != nil {
			from.release()
			s.finish(err)
			done()
			return
		}
		if parsed {
			// Parsing grows the stack, which an idle connection would then keep.
			go s.run(from, nil, done)
			return
		}
	}
}

// finish passes on the end of the stream. That of a whole body is no parting.
func (s *stream) finish(cause error) {
	var signs []protocol.Sign
	if body, ok := s.framer.(*bodyScanner); !ok || !errors.Is(cause, io.EOF) {
		signs = s.line.Parting(s.from)
	} else if found, ok := body.finish(); ok {
		signs = s.read(found)
	}
	passage := s.line.Send(s.from, signs, 0)
	s.delays.drain()
	if s.await(passage, s.from, signs) {
		s.closeReceiver(cause)
	}
}

// pass forwards a chunk in one piece, unless it has messages that say something.
// Those are judged one by one, as a fault may strike between them. It reports
// whether a message got more than a look at its head.
func (s *stream) pass(chunk []byte) (parsed bool) {
	for scanned := 0; scanned < len(chunk); {
		peek := s.line.Peek(s.from)
		consumed, found, ok := s.framer.scan(chunk[scanned:], peek)
		scanned += consumed
		var signs []protocol.Sign
		if ok {
			signs = s.read(found)
			parsed = parsed || len(signs) > 0 || peek > keptBuffer
		}
		if len(signs) > 0 || scanned == len(chunk) {
			s.dispatch(signs, chunk[:scanned])
			chunk, scanned = chunk[scanned:], 0
		}
	}
	return parsed
}

func (s *stream) read(found protocol.Message) []protocol.Sign {
	found.From = s.from
	signs := s.line.Read(found)
	if frames, ok := s.framer.(*frameScanner); ok {
		frames.release(found)
	}
	if found.Kind == protocol.Close && !protocol.Say(signs, protocol.Bye) {
		signs = slices.Concat(signs, s.line.Parting(s.from))
	}
	return signs
}

// dispatch sends data on, now or when it is due.
func (s *stream) dispatch(signs []protocol.Sign, data []byte) {
	switch passage := s.line.Send(s.from, signs, len(data)); {
	case passage.Lost:
	case passage.Delayed() || s.delays.busy():
		data := bytes.Clone(data)
		s.delays.add(len(data), func() {
			if s.await(passage, s.from, signs) {
				s.write(data)
			}
		})
	default:
		s.write(data)
	}
}

func (s *stream) write(data []byte) {
	n, err := s.receiver.Write(data)
	if s.tally != nil {
		s.tally.Add(int64(n))
	}
	if _, raw := s.framer.(chunkScanner); raw && err != nil {
		s.hangUp(s.from) // as the receiver's reset would
	}
}

// closeReceiver shows the receiver that the sender is done.
func (s *stream) closeReceiver(cause error) {
	switch receiver := s.receiver.(type) {
	case *io.PipeWriter:
		receiver.CloseWithError(cause)
	case interface{ CloseWrite() error }:
		// A full close with input unread would be a reset, which can overtake a close frame.
		_ = receiver.CloseWrite()
		// Over raw TCP, a sender that closed only its own half may wait long for an answer.
		if _, raw := s.framer.(chunkScanner); !raw || !errors.Is(cause, io.EOF) {
			time.AfterFunc(lastWords, func() { s.receiver.Close() })
		}
	default:
		s.receiver.Close()
	}
}
