package api_test

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"mime/multipart"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/andybalholm/brotli"
	"github.com/getsentry/sentry-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tinylib/msgp/msgp"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func dsnOf(client consoletest.Client) string {
	return strings.Replace(client.Base, "://", "://"+client.Key+"@", 1) + "/1"
}

func TestSentryGo(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	client, err := sentry.NewClient(sentry.ClientOptions{Dsn: dsnOf(c.As(settings.Reporter, "eu")), Release: "1.4.2"})
	require.NoError(t, err)
	defer client.Close()

	player, now := sentry.NewScope(), time.Now()
	player.SetUser(sentry.User{ID: "ana"})
	player.SetTag("platform", "android")
	player.SetContext("reconnect", sentry.Context{"match": "m-77", "timeline": []map[string]any{
		{"at": now.Add(-41 * time.Second), "step": "dropped"},
		{"at": now, "step": "attempted", "token": "hunter22"},
		{"at": now, "step": "refused", "reason": "grace_expired"},
	}})
	sentry.NewHub(client, player).CaptureMessage("Could not get back in")
	server := sentry.NewScope()
	server.SetTag("match", "m-77")
	sentry.NewHub(client, server).CaptureException(errors.New("nil room"))
	require.True(t, client.Flush(consoletest.Patience))

	drop := c.Await("player:ana finding:grace_expired platform:android build:1.4.2 gap:41s..41s back")
	assert.Equal(t, reconnect.Fingerprint("hunter22"), drop.Timeline[1].Token.Fingerprint)
	crash := c.Await("crash:true")
	linked := consoletest.Call[struct{ Linked []inbox.Link }](c.Client, "GET /reports/"+drop.ID, nil).Linked
	require.Len(t, linked, 1)
	assert.Equal(t, []string{"crash", crash.ID}, []string{linked[0].Relation, linked[0].ID})
	assert.Contains(t, crash.Message, "nil room")
}

func TestSentryNode(t *testing.T) {
	t.Parallel()
	script := filepath.Join(consoletest.Peers(t), "sentry/client.js")
	c := consoletest.Start(t)
	output, err := exec.CommandContext(t.Context(), "node", script, dsnOf(c.As(settings.Reporter, "eu"))).CombinedOutput()
	require.NoError(t, err, string(output))

	c.Await("player:42 finding:grace_expired connection:cellular locked")
	c.Await("player:42 finding:stale_restore sword")
	assert.Len(t, c.Reports(""), 2, "sessions make no reports")
}

func TestEnvelopeAnswers(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	game := c.As(settings.Reporter, "eu")
	post := func(query, header, event string) int {
		body := strings.NewReader(header + "\n{\"type\": \"event\"}\n" + event)
		response, err := http.Post(c.URL+"/api/7/envelope/"+query, "text/plain", body)
		require.NoError(t, err)
		require.NoError(t, response.Body.Close())
		return response.StatusCode
	}
	const event = `{"event_id": "ab12", "message": "hi"}`

	assert.Equal(t, http.StatusOK, post("", `{"dsn": "`+dsnOf(game)+`"}`, event))
	assert.Equal(t, http.StatusOK, post("?sentry_key="+game.Key, `{}`, event))
	assert.Equal(t, http.StatusUnauthorized, post("", `{}`, event))
	assert.Equal(t, http.StatusUnauthorized, post("?sentry_key=guessed", `{`, event))
	assert.Equal(t, http.StatusForbidden, post("?sentry_key="+c.As(settings.Viewer, "").Key, `{}`, event))
	assert.Equal(t, http.StatusForbidden, post("?sentry_key="+game.Key, `{}`, `{"message": "hi", "contexts": {"reconnect": {"source": "sim"}}}`))
	assert.Equal(t, http.StatusUnprocessableEntity, post("?sentry_key="+game.Key, `{}`, `{"contexts": {"reconnect": {"outcome": "won"}}}`))
	assert.Len(t, c.Reports(""), 1)
}

// postPacked sends a compressed body to one of Sentry's routes, and requires a 200.
func postPacked(t *testing.T, url, contentType, encoding string, write func(io.Writer)) {
	t.Helper()
	var body bytes.Buffer
	packer := map[string]io.WriteCloser{"gzip": gzip.NewWriter(&body), "br": brotli.NewWriter(&body)}[encoding]
	write(packer)
	require.NoError(t, packer.Close())
	request, err := http.NewRequestWithContext(t.Context(), http.MethodPost, url, &body)
	require.NoError(t, err)
	request.Header = http.Header{"Content-Type": {contentType}, "Content-Encoding": {encoding}}
	response, err := http.DefaultClient.Do(request)
	require.NoError(t, err)
	defer response.Body.Close()
	answer, _ := io.ReadAll(response.Body)
	require.Equal(t, http.StatusOK, response.StatusCode, string(answer))
}

func TestTheStoreRouteAndBrotli(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	url := c.URL + "/api/7/store/?sentry_key=" + c.As(settings.Reporter, "eu").Key
	for range 2 {
		postPacked(t, url, "application/json", "br", func(w io.Writer) {
			_, _ = io.WriteString(w, `{"event_id": "ab12", "message": "Reconnect failed"}`)
		})
	}
	assert.Len(t, c.Reports("reconnect"), 1)
}

func TestAMinidumpGivesItsEvent(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	url := c.URL + "/api/7/minidump/?sentry_key=" + c.As(settings.Reporter, "eu").Key
	packed, err := msgp.AppendIntf(nil, map[string]any{
		"event_id": "ab12", "level": "fatal", "sdk": map[string]any{"name": "sentry.native"},
		"user": map[string]any{"id": "0d1c9f3e-5f0a-4c57-9a55-7f6d2f1b8a11"}, "tags": map[string]any{"match": "m-1"},
	})
	require.NoError(t, err)
	for name, value := range map[string]string{
		"__sentry-event": string(packed), "sentry": `{"tags": {"match": "m-2"}}`, "sentry[tags][match]": "m-3",
	} {
		postPacked(t, url, "multipart/form-data; boundary=edge", "gzip", func(w io.Writer) {
			form := multipart.NewWriter(w)
			require.NoError(t, form.SetBoundary("edge"))
			dump, err := form.CreateFormFile("upload_file_minidump", "crash.dmp")
			require.NoError(t, err)
			_, err = dump.Write(make([]byte, 9<<20)) // more than an envelope may hold
			require.NoError(t, errors.Join(err, form.WriteField(name, value), form.Close()))
		})
	}
	assert.Len(t, c.Reports("finding:server_failure crash:true match:m-1,m-2,m-3"), 3)
}
