package api

import (
	"bytes"
	"errors"
	"io"
	"net/http"
	"os"
	"strings"
	"time"

	"github.com/danielgtaylor/huma/v2"
	"github.com/klauspost/compress/gzip"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const bodyTimeout = 30 * time.Second

// parseBody hands parse a request's body, of at most limit bytes once unzipped.
// Only a few bodies are unzipped and parsed at a time, so that a flood of small
// requests cannot swell to fill the memory.
func (a *API) parseBody(w http.ResponseWriter, r *http.Request, limit int64, parse func([]byte) error) error {
	body, err := receive(w, r, limit)
	if err != nil {
		return err
	}
	if err := a.parsers.Acquire(r.Context(), 1); err != nil {
		return err
	}
	defer a.parsers.Release(1)

	switch encoding := strings.ToLower(r.Header.Get("Content-Encoding")); encoding {
	case "", "identity":
	case "gzip":
		if body, err = unzip(w, body, limit); err != nil {
			return err
		}
	default:
		return huma.Error415UnsupportedMediaType("send the body plain or as gzip, not as " + encoding)
	}
	return parse(body)
}

func receive(w http.ResponseWriter, r *http.Request, limit int64) ([]byte, error) {
	if r.ContentLength > limit {
		return nil, &http.MaxBytesError{Limit: limit}
	}
	connection := http.NewResponseController(w)
	if err := connection.SetReadDeadline(time.Now().Add(bodyTimeout)); err != nil {
		return nil, err
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, limit))
	switch {
	case errors.Is(err, os.ErrDeadlineExceeded):
		return nil, huma.NewError(http.StatusRequestTimeout, "the body took over "+bodyTimeout.String()+" to arrive")
	case err != nil:
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "the body cannot be read: %w", err)
	}
	return body, connection.SetReadDeadline(time.Time{})
}

func unzip(w http.ResponseWriter, zipped []byte, limit int64) (body []byte, err error) {
	stream, err := gzip.NewReader(bytes.NewReader(zipped))
	if err == nil {
		body, err = io.ReadAll(http.MaxBytesReader(w, stream, limit))
	}
	if err != nil {
		return nil, reconnect.Errorf(reconnect.ErrInvalid, "the body is not valid gzip: %w", err)
	}
	return body, nil
}
