package transport

import (
	"bytes"
	"compress/flate"
	"io"
	"net/http"
	"strings"
	"sync"

	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

const (
	// deflateTail restores the flush marker that RFC 7692 strips, and adds an
	// empty final block so that the reader ends without an error.
	deflateTail = "\x00\x00\xff\xff\x01\x00\x00\xff\xff"
	windowSize  = 32 << 10
)

// inflater reads one direction of a permessage-deflate stream.
type inflater struct {
	window  []byte // recent output, which the next message may refer to
	forgets bool   // the sender starts every message afresh
	lost    bool   // a message was unreadable, so the window is wrong from here on
}

// newInflater follows what the server's handshake response agreed for a sender.
func newInflater(response http.Header, sender fault.End) *inflater {
	agreed := strings.Join(response.Values("Sec-WebSocket-Extensions"), ",")
	if !strings.Contains(agreed, "permessage-deflate") {
		return nil
	}
	afresh := [...]string{fault.Client: "client_no_context_takeover", fault.Server: "server_no_context_takeover"}
	return &inflater{forgets: strings.Contains(agreed, afresh[sender])}
}

// flateReaders are too large to keep one for each connection.
var flateReaders = sync.Pool{New: func() any { return flate.NewReader(nil) }}

// skip notes that a message went by unread.
func (i *inflater) skip() {
	if i != nil && !i.forgets {
		i.lost, i.window = true, nil
	}
}

// inflate gives a message's text, or nil if it cannot be read.
func (i *inflater) inflate(compressed []byte) []byte {
	if i == nil || i.lost {
		return nil
	}
	reader := flateReaders.Get().(io.Reader)
	defer flateReaders.Put(reader)
	_ = reader.(flate.Resetter).Reset(bytes.NewReader(append(compressed, deflateTail...)), i.window) // never fails
	text, err := io.ReadAll(io.LimitReader(reader, protocol.Whole))
	if err != nil || len(text) == protocol.Whole {
		i.lost = !i.forgets
		return nil
	}
	if !i.forgets {
		i.window = append(i.window, text[max(0, len(text)-windowSize):]...)
		i.window = i.window[max(0, len(i.window)-windowSize):]
	}
	return text
}
