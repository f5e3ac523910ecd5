package transport

import (
	"io"
	"sync"
)

// A connection spends most of its life waiting, so it keeps only a small buffer of
// its own, and borrows a large one while it has much to read.
const (
	smallBuffer = 1 << 10
	keptBuffer  = 2 << 10
	largeBuffer = 256 << 10
)

var largeBuffers = sync.Pool{New: func() any { return new([largeBuffer]byte) }}

// A source gives what a connection receives, a piece at a time.
type source interface {
	// next gives a piece that is good until the next call. expected says that more is surely coming.
	next(expected bool) ([]byte, error)
	release()
}

// loan is a large buffer while it is borrowed.
type loan struct{ large *[largeBuffer]byte }

func (l *loan) borrow() []byte {
	if l.large == nil {
		l.large = largeBuffers.Get().(*[largeBuffer]byte)
	}
	return l.large[:]
}

func (l *loan) release() {
	if l.large != nil {
		largeBuffers.Put(l.large)
		l.large = nil
	}
}

// readerSource reads anything. It borrows after a read that filled its buffer.
type readerSource struct {
	loan
	reader io.Reader
	own    []byte
	filled bool
}

func (r *readerSource) next(expected bool) ([]byte, error) {
	buffer := r.own
	if r.filled || expected && r.large != nil {
		buffer = r.borrow()
	} else {
		r.release()
	}
	n, err := r.reader.Read(buffer)
	r.filled = n == len(buffer)
	return buffer[:n], err
}
