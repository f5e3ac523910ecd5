// Package consoletest runs a real console for a test and calls it over HTTP.
package consoletest

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/backend/settings"
)

// Patience is how long a test waits for a condition. It is long because only a
// failing test ever waits it out.
const Patience = 60 * time.Second

// Console is a console that stops when its test ends.
type Console struct {
	*console.Console
	Client  // the owner's
	Options console.Options
}

// Start runs a console with no bots on a fresh folder and a free port.
func Start(tb testing.TB, adjust ...func(*console.Options)) *Console {
	tb.Helper()
	options := console.Options{Data: tb.TempDir(), Listen: "127.0.0.1:0"}
	for _, change := range adjust {
		change(&options)
	}
	running, err := console.Start(tb.Context(), options)
	require.NoError(tb, err)
	tb.Cleanup(func() { require.NoError(tb, running.Close()) })
	return &Console{Console: running, Client: Client{TB: tb, Base: running.URL, Key: running.OwnerKey}, Options: options}
}

// Restart stops the console and starts another on the same folder.
func (c *Console) Restart() *Console {
	c.TB.Helper()
	require.NoError(c.TB, c.Close())
	return Start(c.TB, func(options *console.Options) { *options = c.Options })
}

// As makes a key and gives a client that uses it. Only server and reporter keys take a source.
func (c *Console) As(role settings.Role, source string) Client {
	c.TB.Helper()
	secret, err := c.Settings.AddKey(c.TB.Context(), settings.Key{Name: string(role) + source, Role: role, Source: source})
	require.NoError(c.TB, err)
	return Client{TB: c.TB, Base: c.URL, Key: secret}
}

// Client calls the API with one key.
type Client struct {
	TB   testing.TB
	Base string
	Key  string
}

// Response is an answer that has been read whole.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Do sends a request such as "GET /keys", which is under /api/v1. A string or
// []byte body goes as it is, any other as JSON. Headers are names and values in turn.
func (c Client) Do(route string, body any, headers ...string) Response {
	c.TB.Helper()
	method, path, _ := strings.Cut(route, " ")
	request, err := http.NewRequestWithContext(c.TB.Context(), method, c.Base+"/api/v1"+path, bytes.NewReader(c.encode(body)))
	require.NoError(c.TB, err)
	request.Header.Set("Content-Type", "application/json")
	if c.Key != "" {
		request.Header.Set("Authorization", "Bearer "+c.Key)
	}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")

	response, err := http.DefaultClient.Do(request)
	require.NoError(c.TB, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	require.NoError(c.TB, err)
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(text)}
}

func (c Client) encode(body any) []byte {
	switch body := body.(type) {
	case nil:
		return nil
	case string:
		return []byte(body)
	case []byte:
		return body
	default:
		encoded, err := json.Marshal(body)
		require.NoError(c.TB, err)
		return encoded
	}
}

// Call is Do for a request that must succeed, and decodes the answer.
func Call[T any](c Client, route string, body any, headers ...string) T {
	c.TB.Helper()
	response := c.Do(route, body, headers...)
	require.Less(c.TB, response.Status, http.StatusMultipleChoices, "%s: %s", route, response.Body)
	var decoded T
	if response.Body != "" {
		require.NoError(c.TB, json.Unmarshal([]byte(response.Body), &decoded), response.Body)
	}
	return decoded
}

// List is the shape of every list in the API.
type List[T any] struct {
	Items []T
	Total int
	Next  string
}

// Until waits for a condition, on the test's own goroutine so that it may use require.
func Until(tb testing.TB, what string, met func() bool) {
	tb.Helper()
	deadline := time.Now().Add(Patience)
	for ticks := time.Tick(20 * time.Millisecond); !met(); <-ticks {
		require.True(tb, time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

// Need skips a test when a program is missing, except in CI, where it fails.
func Need(tb testing.TB, program string) {
	tb.Helper()
	if _, err := exec.LookPath(program); err != nil {
		require.NotEqual(tb, "true", os.Getenv("CI"), "%s is not installed", program)
		tb.Skipf("%s is not installed", program)
	}
}
