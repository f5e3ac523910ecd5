package protocol

import (
	"net/http"

	"github.com/rejoin-console/rejoin/sim/fault"
)

// Whole is the most of one message, or of one HTTP body, that a reader is shown.
const Whole = 1 << 20

// A Reader follows one connection, and may keep state for it. Its methods are
// never called at the same time.
type Reader interface {
	// Read says what a message means. It sees a message as it is sent, even one
	// that a fault then loses. It must not keep or change m.Data, and its caller
	// does not change the result.
	Read(m Message) []Sign
	// Peek is how many bytes Read needs of the next WebSocket messages, events or
	// chunks from an end. With 0 they are skipped, which costs least. It is asked
	// again after each Read. Everything else is always shown, and in full.
	Peek(from fault.End) int
}

// A Decoder is a Reader whose clients' messages are not plain JSON. Through it,
// json:PATH can name a player, and the tap can list the fields to choose from.
type Decoder interface {
	// Decode gives the JSON documents that a client's message stands for. It is
	// called after Read.
	Decode(m Message) [][]byte
}

// Message is one thing that an end sent.
type Message struct {
	From fault.End
	Kind Kind
	Data []byte // unmasked and decompressed

	Request   *http.Request // of a Request or a Response; its Body is not to be read
	Status    int           // of a Response
	CloseCode int           // of a Close; 1005 if the frame had none
}

// Kind is the form that a message came in.
type Kind int

// The kinds. The end of a connection is no message: the tap takes it for a drop,
// unless a Bye came first.
const (
	// Request is an HTTP request with its body, or a WebSocket's handshake.
	Request Kind = iota + 1
	// Response is an HTTP response, once its body has passed. One that opens a
	// WebSocket or an event stream is shown at once, with no data.
	Response
	Event    // the data of one server-sent event, its lines joined by "\n"
	Text     // a WebSocket message
	Binary   // a WebSocket message
	Close    // a WebSocket's close frame, whose data is the reason
	Open     // a TCP client has connected
	Chunk    // whatever bytes of a TCP stream came together
	Datagram // one UDP datagram
)

// FromServer reports whether the server sent the message.
func (m Message) FromServer() bool { return m.From == fault.Server }
