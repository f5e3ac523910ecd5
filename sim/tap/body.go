package tap

import (
	"bytes"
	"compress/gzip"
	"compress/zlib"
	"io"
	"net/http"
	"strconv"
)

// A rewriter is a reader whose server tells clients where to connect next.
type rewriter interface {
	rewrites(r *http.Request) bool
	rewrite(body []byte, tapHost string) (rewritten []byte, changed bool)
}

// peekBody gives the text of a body's first maxMessage bytes, or as much as can
// be read of it, and leaves the body to be forwarded as it came.
func peekBody(body *io.ReadCloser, header http.Header) []byte {
	if *body == http.NoBody {
		return nil
	}
	raw, _ := io.ReadAll(io.LimitReader(*body, maxMessage)) // forwarding meets the same error
	*body = struct {
		io.Reader
		io.Closer
	}{io.MultiReader(bytes.NewReader(raw), *body), *body}

	var decoder io.Reader
	var err error
	switch header.Get("Content-Encoding") {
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
	text, _ := io.ReadAll(io.LimitReader(decoder, maxMessage)) // the start of it may still tell something
	return text
}

func rewriteBody(response *http.Response, rewriter rewriter, tapHost string) {
	original := peekBody(&response.Body, response.Header)
	body, changed := rewriter.rewrite(original, tapHost)
	if !changed || len(original) == maxMessage {
		return
	}
	response.Body.Close()
	response.Body, response.ContentLength = io.NopCloser(bytes.NewReader(body)), int64(len(body))
	response.Header.Del("Content-Encoding")
	response.Header.Set("Content-Length", strconv.Itoa(len(body)))
}
