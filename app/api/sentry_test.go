package api_test

import (
	"errors"
	"net/http"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/getsentry/sentry-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func dsnOf(client consoletest.Client) string {
	return strings.Replace(client.Base, "://", "://"+client.Key+"@", 1) + "/1"
}

func TestSentryGo(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	client, err := sentry.NewClient(sentry.ClientOptions{Dsn: dsnOf(c.As(inbox.Reporter, "eu")), Release: "1.4.2"})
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
	output, err := exec.CommandContext(t.Context(), "node", script, dsnOf(c.As(inbox.Reporter, "eu"))).CombinedOutput()
	require.NoError(t, err, string(output))

	c.Await("player:42 finding:grace_expired connection:cellular locked")
	c.Await("player:42 finding:stale_restore sword")
	assert.Len(t, c.Reports(""), 2, "sessions make no reports")
}

func TestEnvelopeAnswers(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	game := c.As(inbox.Reporter, "eu")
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
	assert.Equal(t, http.StatusForbidden, post("?sentry_key="+c.As(inbox.Viewer, "").Key, `{}`, event))
	assert.Equal(t, http.StatusForbidden, post("?sentry_key="+game.Key, `{}`, `{"message": "hi", "contexts": {"reconnect": {"source": "sim"}}}`))
	assert.Equal(t, http.StatusUnprocessableEntity, post("?sentry_key="+game.Key, `{}`, `{"contexts": {"reconnect": {"outcome": "won"}}}`))
	assert.Len(t, c.Reports(""), 1)
}
