package transport

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"

	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// bodyScanner takes a response's body for one message, which ends with its last byte.
// A fault that loses that byte has lost the response.
type bodyScanner struct {
	head      protocol.Message
	encoding  string
	remaining int64 // negative if only the end of the stream will tell
	raw       []byte
	finished  bool
}

func (b *bodyScanner) scan(chunk []byte, _ int) (consumed int, found protocol.Message, ok bool) {
	b.raw = append(b.raw, chunk[:min(len(chunk), protocol.Whole-len(b.raw))]...)
	if b.remaining -= int64(len(chunk)); b.remaining == 0 {
		found, ok = b.finish()
	}
	return len(chunk), found, ok
}

func (b *bodyScanner) finish() (protocol.Message, bool) {
	if b.finished {
		return protocol.Message{}, false
	}
	b.finished, b.head.Data = true, decode(b.raw, b.encoding)
	return b.head, true
}

// peekBody gives the text of a body's start, as much as a reader is shown, and leaves
// the body to be forwarded as it came.
func peekBody(body *io.ReadCloser, header http.Header) []byte {
	if *body == http.NoBody {
		return nil
	}
	raw, _ := io.ReadAll(io.LimitReader(*body, protocol.Whole)) // forwarding meets the same error
	*body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(raw), *body), *body}
	return decode(raw, header.Get("Content-Encoding"))
}

// decode gives as much of a body's text as can be read.
func decode(raw []byte, encoding string) []byte {
	var decoder io.Reader
	var err error
	switch encoding {
	case "":
		return raw
	case "gzip":
		decoder, err = gzip.NewReader(bytes.NewReader(raw))
	case "deflate":
		decoder, err = zlib.NewReader(bytes.NewReader(raw))
	default:
		return nil
	}
	if err != nil {
		return nil
	}
	text, _ := io.ReadAll(io.LimitReader(decoder, protocol.Whole)) // the start of it may still tell something
	return text
}
