package api

import (
	"errors"
	"io"
	"net/http"
	"time"
)

// Timeouts says how long a server of this API gives a request to arrive, and
// its answer to leave. The second has room for a long poll.
func (a *API) Timeouts() (read, write time.Duration) {
	return a.StallTimeout, longestPolicyWait + a.StallTimeout
}

// upload is a request's body that may take any time, as long as it keeps coming.
type upload struct {
	api      *API
	response http.ResponseWriter
	body     io.Reader
	ended    bool
}

func (u *upload) Read(buffer []byte) (int, error) {
	if u.ended {
		return 0, io.EOF // a deadline set now would cancel the request
	}
	read, write := u.api.Timeouts()
	connection, now := http.NewResponseController(u.response), time.Now()
	if err := errors.Join(connection.SetReadDeadline(now.Add(read)), connection.SetWriteDeadline(now.Add(write))); err != nil {
		return 0, err
	}
	n, err := u.body.Read(buffer)
	u.ended = errors.Is(err, io.EOF)
	return n, err
}

// download is an answer that may take any time, as long as the client keeps reading.
type download struct {
	response http.ResponseWriter
	timeout  time.Duration
}

func (d download) Write(data []byte) (int, error) {
	if err := http.NewResponseController(d.response).SetWriteDeadline(time.Now().Add(d.timeout)); err != nil {
		return 0, err
	}
	return d.response.Write(data)
}
