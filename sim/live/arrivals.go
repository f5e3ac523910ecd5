package live

import (
	"github.com/rejoin-console/rejoin/sim/edge"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// maxArrivals is how many messages may wait for the server before their readers do.
const maxArrivals = 256

// arrival is a client's message, or with none the end of its socket.
type arrival struct {
	socket  *socket
	conn    *edge.Conn
	message *wire.Message
}

// receive acts on what the readers hand over, a batch at a time. If each did so
// itself, each would grow a stack deep enough for the server's rules.
func (s *Server) receive() {
	for first := range s.arrivals {
		s.lock()
		s.handle(first)
		for range len(s.arrivals) {
			s.handle(<-s.arrivals)
		}
		s.unlock()
	}
}

func (s *Server) handle(a arrival) {
	if a.message != nil {
		a.conn.Send(a.message)
		return
	}
	a.conn.Hangup()
	delete(s.sockets, a.socket)
	s.open.Done()
}
