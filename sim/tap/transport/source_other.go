//go:build !unix

package transport

import (
	"io"
	"net"
)

func newSource(reader io.Reader) source {
	const largestDatagram = 64 << 10
	if _, datagrams := reader.(*net.UDPConn); datagrams { // one that does not fit is lost
		return &readerSource{reader: reader, own: make([]byte, largestDatagram)}
	}
	return &readerSource{reader: reader, own: make([]byte, smallBuffer)}
}
