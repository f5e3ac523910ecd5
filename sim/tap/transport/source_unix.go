//go:build unix

package transport

import (
	"cmp"
	"errors"
	"io"
	"net"
	"os"
	"syscall"
)

func newSource(reader io.Reader) source {
	if conn, ok := reader.(syscall.Conn); ok {
		if raw, err := conn.SyscallConn(); err == nil {
			_, datagrams := reader.(*net.UDPConn)
			s := &socketSource{raw: raw, datagrams: datagrams}
			s.attempt = s.tryRead
			return s
		}
	}
	return &readerSource{reader: reader, own: make([]byte, smallBuffer)}
}

// socketSource borrows a buffer only once a socket has something to read. A datagram
// cannot be read in parts, so otherwise each UDP client would need 64 KiB to wait with.
type socketSource struct {
	loan
	raw       syscall.RawConn
	attempt   func(fd uintptr) bool // tryRead, bound once
	datagrams bool

	own   []byte
	piece []byte
	err   error
}

func (s *socketSource) next(bool) ([]byte, error) {
	s.piece, s.err = nil, nil
	if err := cmp.Or(s.raw.Read(s.attempt), s.err); err != nil {
		s.release()
		return nil, err
	}
	if len(s.piece) == 0 && !s.datagrams {
		return nil, io.EOF
	}
	if len(s.piece) <= keptBuffer { // many small pieces may be waiting their turn to be written
		s.own = append(s.own[:0], s.piece...)
		s.piece = s.own
		s.release()
	}
	return s.piece, nil
}

func (s *socketSource) tryRead(fd uintptr) (done bool) {
	for {
		buffer := s.borrow()
		switch n, err := syscall.Read(int(fd), buffer); {
		case err == nil:
			s.piece = buffer[:n]
			return true
		case errors.Is(err, syscall.EAGAIN):
			s.release()
			return false
		case !errors.Is(err, syscall.EINTR):
			s.err = os.NewSyscallError("read", err)
			return true
		}
	}
}
