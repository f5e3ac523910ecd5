package transport

import (
	"bytes"
	"fmt"
	"io"
	"net/http"

	"github.com/rejoin-console/rejoin/sim/fault"
)

// upgrade takes both connections over from net/http. The handler then returns,
// which frees its buffers and its stack.
func (x *exchange) upgrade(response *http.Response) error {
	x.unwatch()
	server, writable := response.Body.(io.ReadWriteCloser)
	if !writable {
		return errLost
	}
	client, buffered, err := http.NewResponseController(x.w).Hijack()
	if err != nil {
		return errLost
	}
	response.Body, x.upgraded = http.NoBody, true

	head := bytes.NewBufferString(fmt.Sprintf("HTTP/1.1 %s\r\n", response.Status))
	_ = spellWebSocket(response.Header).Write(head) // a buffer takes anything
	head.WriteString("\r\n")
	_, _ = client.Write(head.Bytes()) // if the client is gone, its stream finds that out

	early, _ := buffered.Peek(buffered.Reader.Buffered())
	sides := [2]side{fault.Client: {conn: client, early: append([]byte(nil), early...)}, fault.Server: {conn: server}}
	if plain, ok := x.upstream.(*meteredConn); ok { // with no TLS in between, the socket itself is cheaper to read
		sides[fault.Server].conn, sides[fault.Server].early = plain.detach(server)
		sides[fault.Client].tally, sides[fault.Server].tally = &x.Meter.Bytes[fault.Client], &x.Meter.Bytes[fault.Server]
	}
	for from := range sides {
		sides[from].framer = &frameScanner{inflater: newInflater(response.Header, fault.End(from))}
	}
	x.pipe.join(sides)
	return errUpgraded
}
