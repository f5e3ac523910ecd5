package api

import (
	"bytes"
	"context"
	"io"
	"net/http"
	"runtime"
	"strings"

	"github.com/andybalholm/brotli"
	"github.com/danielgtaylor/huma/v2"
	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zlib"
	"golang.org/x/sync/semaphore"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// The most bytes of bodies, zipped and unzipped, that requests may hold at once.
const (
	budgetBytes = 64 << 20
	senderBytes = 16 << 20 // of one address, in the budget for reports
)

// bodyBudget bounds the memory and processors that one kind of body takes. Reports
// have their own, so that a flood on a public key cannot hold up events.
type bodyBudget struct {
	room, parsers *semaphore.Weighted
	preallocate   int64 // how many bytes of a declared length get memory before they arrive
}

func newBodyBudget(preallocate int64) bodyBudget {
	return bodyBudget{room: semaphore.NewWeighted(budgetBytes), parsers: semaphore.NewWeighted(int64(runtime.GOMAXPROCS(0))), preallocate: preallocate}
}

// parseBody hands parse a request's body, of at most limit bytes once unzipped.
// The bytes count against the budget, and any further rooms, until the request ends.
func (b bodyBudget) parseBody(w http.ResponseWriter, r *http.Request, limit int64, parse func([]byte) error, rooms ...*semaphore.Weighted) error {
	if r.ContentLength > limit {
		return &http.MaxBytesError{Limit: limit}
	}
	held := &reservation{rooms: append(rooms, b.room)}
	defer func() { context.AfterFunc(r.Context(), held.release) }() // not before the reservation has stopped growing

	body, err := held.readAll(http.MaxBytesReader(w, r.Body, limit), min(max(r.ContentLength, 0), b.preallocate))
	if err != nil {
		return reconnect.Errorf(reconnect.ErrInvalid, "the body cannot be read: %w", err)
	}
	if err := b.parsers.Acquire(r.Context(), 1); err != nil {
		return err
	}
	defer b.parsers.Release(1)

	if r.Header.Get("Content-Encoding") != "" {
		stream, err := decompressed(r, bytes.NewReader(body))
		if err != nil {
			return err
		}
		if body, err = held.readAll(http.MaxBytesReader(w, io.NopCloser(stream), limit), 0); err != nil {
			return notAsEncoded(r, err)
		}
	}
	return parse(body)
}

// decompressed undoes a request's Content-Encoding.
func decompressed(r *http.Request, body io.Reader) (stream io.Reader, err error) {
	switch encoding := strings.ToLower(r.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
		stream = body
	case "gzip":
		stream, err = gzip.NewReader(body)
	case "deflate":
		stream, err = zlib.NewReader(body)
	case "br":
		stream = brotli.NewReader(body)
	default:
		return nil, huma.Error415UnsupportedMediaType("send the body plain or as gzip, deflate or br, not as " + encoding)
	}
	if err != nil {
		return nil, notAsEncoded(r, err)
	}
	return stream, nil
}

func notAsEncoded(r *http.Request, cause error) error {
	return reconnect.Errorf(reconnect.ErrInvalid, "the body is not valid %s: %w", r.Header.Get("Content-Encoding"), cause)
}

// reservation is the room that one request has taken. It grows as bytes arrive, so a
// sender cannot reserve room that it does not fill.
type reservation struct {
	rooms []*semaphore.Weighted
	bytes int64
}

func (c *reservation) readAll(body io.Reader, expected int64) ([]byte, error) {
	all := bytes.NewBuffer(make([]byte, 0, expected+bytes.MinRead))
	_, err := all.ReadFrom(io.TeeReader(body, c))
	return all.Bytes(), err
}

func (c *reservation) Write(arrived []byte) (int, error) {
	return len(arrived), c.take(int64(len(arrived)))
}

func (c *reservation) take(bytes int64) error {
	more := reservation{bytes: bytes}
	for i, room := range c.rooms {
		if !room.TryAcquire(more.bytes) {
			more.rooms = c.rooms[:i]
			more.release()
			return huma.Error503ServiceUnavailable("too many large bodies are arriving at once: send this one again in a moment")
		}
	}
	c.bytes += more.bytes
	return nil
}

func (c *reservation) release() {
	for _, room := range c.rooms {
		room.Release(c.bytes)
	}
}
