package api_test

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func shortTimeout(options *console.Options) { options.StallTimeout = 50 * time.Millisecond }

// begin sends the head of a request whose body is to have a length.
func begin(t *testing.T, client consoletest.Client, route string, length int, headers ...string) net.Conn {
	t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(client.Base, "http://"))
	require.NoError(t, err)
	t.Cleanup(func() { conn.Close() })
	require.NoError(t, conn.SetDeadline(time.Now().Add(consoletest.Patience)))
	_, err = fmt.Fprintf(conn, "%s HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nContent-Length: %d\r\n%s\r\n",
		route, client.Key, length, strings.Join(append(headers, ""), "\r\n"))
	require.NoError(t, err)
	return conn
}

func statusOn(t *testing.T, conn net.Conn) int {
	t.Helper()
	response, err := http.ReadResponse(bufio.NewReader(conn), nil)
	require.NoError(t, err)
	defer response.Body.Close()
	return response.StatusCode
}

func TestABodyThatNeverEndsIsAnsweredAndCutOff(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t, shortTimeout)
	stranger := consoletest.Client{TB: t, Base: c.URL}
	for conn, status := range map[net.Conn]int{
		begin(t, c.Client, "POST /api/v1/reports", 100):           http.StatusRequestTimeout,
		begin(t, c.Client, "POST /api/v1/sources/eu/events", 100): http.StatusRequestTimeout,
		begin(t, c.Client, "POST /api/v1/sources/eu/import", 100): http.StatusRequestTimeout,
		begin(t, stranger, "POST /api/1/envelope/", 100):          http.StatusRequestTimeout,
		begin(t, stranger, "POST /api/v1/reports", 100):           http.StatusUnauthorized,
		begin(t, stranger, "GET /healthz", 100):                   http.StatusOK,
	} {
		assert.Equal(t, status, statusOn(t, conn))
		_, err := io.ReadAll(conn)
		assert.NoError(t, err, "the connection stayed open")
	}
}

func TestALongPollOutlastsTheStallTimeout(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t, shortTimeout)
	started := time.Now()
	assert.Equal(t, http.StatusNotModified, c.Do("GET /sources/sim/policy?wait=300ms", nil, "If-None-Match", `"0"`).Status)
	assert.GreaterOrEqual(t, time.Since(started), 300*time.Millisecond)
}

// unreadSocket takes no byte, and fails a write as a socket does at its deadline.
type unreadSocket struct {
	http.ResponseWriter
	deadline time.Time
}

func (s *unreadSocket) SetWriteDeadline(deadline time.Time) error {
	s.deadline = deadline
	return nil
}

func (s *unreadSocket) Write([]byte) (int, error) {
	if s.deadline.IsZero() {
		panic("this write would wait for ever")
	}
	return 0, os.ErrDeadlineExceeded
}

func TestAnExportThatNobodyReadsIsCutOff(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	_, err := c.Inbox.Add(t.Context(), reconnect.Report{Source: "eu", Message: "hi"})
	require.NoError(t, err)

	request := httptest.NewRequestWithContext(t.Context(), http.MethodGet, c.URL+"/api/v1/export", nil)
	request.Header.Set("Authorization", "Bearer "+c.Key)
	assert.PanicsWithValue(t, http.ErrAbortHandler, func() {
		c.API.Handler().ServeHTTP(&unreadSocket{ResponseWriter: httptest.NewRecorder()}, request)
	})
}

func TestOneAddressCannotFillTheMemoryWithHalfSentBodies(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t, func(options *console.Options) { options.Hosts = []string{"rejoin.example"} })
	ctx, hangUp := context.WithCancel(t.Context())
	for range 2 {
		body, sender := io.Pipe()
		context.AfterFunc(ctx, func() { sender.CloseWithError(io.ErrUnexpectedEOF) })
		request := httptest.NewRequestWithContext(ctx, http.MethodPost, c.URL+"/api/1/envelope/", body)
		request.RemoteAddr = "192.0.2.1:1024"
		go c.API.Handler().ServeHTTP(httptest.NewRecorder(), request)
		for _, size := range []int{ingest.MaxBatchBytes - 2, 1} { // once the second is read, the first is counted
			_, err := sender.Write(make([]byte, size))
			require.NoError(t, err)
		}
	}
	// An empty report is refused as invalid once it has been read.
	file := func(from string) int { return c.Do("POST /reports", "{      }", "X-Forwarded-For", from).Status }

	assert.Equal(t, http.StatusServiceUnavailable, file("192.0.2.1"))
	assert.Contains(t, []int{file("192.0.2.2"), file("192.0.2.3")}, http.StatusUnprocessableEntity)
	hangUp()
	consoletest.Until(t, "the room is free again", func() bool { return file("192.0.2.1") == http.StatusUnprocessableEntity })
}

func TestAStopAnswersWhatIsUnderWay(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	poll := begin(t, c.As(settings.Server, "eu"), "GET /api/v1/sources/eu/policy?wait=5m", 0, `If-None-Match: "0"`)
	consoletest.Until(t, "the poll is waiting", func() bool {
		return strings.Contains(c.Do("GET /sources/eu/policy/status", nil).Body, "servereu")
	})
	require.NoError(t, c.Close())
	assert.Equal(t, http.StatusNotModified, statusOn(t, poll))
}
