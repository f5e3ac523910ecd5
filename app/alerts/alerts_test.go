package alerts

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
	"unicode/utf16"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/tune"
)

func openFolder(t *testing.T) *folder.Folder {
	t.Helper()
	data, err := folder.Open(t.Context(), t.TempDir())
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, data.Close()) })
	_, err = data.Settings.EnsureSource(t.Context(), "eu")
	require.NoError(t, err)
	return data
}

// checked runs the rules and gives every alert so far, oldest first.
func checked(t *testing.T, data *folder.Folder, now time.Time) []activity.Alert {
	t.Helper()
	require.NoError(t, check(t.Context(), data, now))
	all, err := data.Activity.Alerts(t.Context())
	require.NoError(t, err)
	slices.Reverse(all)
	return all
}

func rulesOf(all []activity.Alert) (rules []tune.Rule) {
	for _, alert := range all {
		rules = append(rules, alert.Rule)
	}
	return rules
}

func file(t *testing.T, data *folder.Folder, message string) {
	t.Helper()
	_, err := data.Inbox.Add(t.Context(), reconnect.Report{Source: "eu", Player: "ana", Message: message})
	require.NoError(t, err)
}

func TestAnEpisodeRaisesOneAlert(t *testing.T) {
	data, start := openFolder(t), time.Now()
	crash := func(at time.Time) {
		ended := reconnect.Report{Kind: reconnect.Capture, Summary: reconnect.Summary{At: at, Outcome: reconnect.OutcomeEnded, Reason: reconnect.ServerError}}
		_, err := data.Inbox.BeginImport("eu").Add(t.Context(), slices.Repeat([]reconnect.Report{ended}, 4))
		require.NoError(t, err)
	}

	rulesAfter := func(since time.Duration) []tune.Rule { return rulesOf(checked(t, data, start.Add(since))) }
	crash(start)
	one := []tune.Rule{tune.NewIssue, tune.MatchDropped}
	require.Equal(t, one, rulesAfter(0))
	crash(start.Add(time.Minute))
	require.Equal(t, one, rulesAfter(time.Minute), "the outage goes on")

	crash(start.Add(10 * time.Minute))
	for _, minutes := range []int{10, 11, 16, 24, 60} {
		require.Equal(t, append(one, tune.MatchDropped), rulesAfter(time.Duration(minutes)*time.Minute),
			"a second outage, after a lull")
	}
}

func TestIssuesAreAnnouncedUpToALimitAndErasedWithTheirPlayer(t *testing.T) {
	data := openFolder(t)
	file(t, data, "My sword is gone")
	issue := checked(t, data, time.Now())[0].Issue
	require.NoError(t, data.Inbox.Triage(t.Context(), issue, "ben", inbox.Triage{Status: inbox.StatusResolved}))
	file(t, data, "My sword is gone")
	assert.Equal(t, []tune.Rule{tune.NewIssue, tune.IssueRegressed}, rulesOf(checked(t, data, time.Now())))

	for letter := 'a'; letter <= 'j'; letter++ {
		file(t, data, fmt.Sprintf("spam %c", letter))
	}
	assert.Len(t, checked(t, data, time.Now()), 11)

	_, err := data.Erase(t.Context(), "eu", "ana")
	require.NoError(t, err)
	assert.Empty(t, checked(t, data, time.Now()))
}

// channel is a webhook that gives each status in turn, and the last from then on.
func channel(t *testing.T, statuses ...int) (server *httptest.Server, received func() []string) {
	t.Helper()
	var mu sync.Mutex
	var bodies []string
	server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		mu.Lock()
		defer mu.Unlock()
		w.Header().Set("Location", "/elsewhere")
		w.WriteHeader(statuses[min(len(bodies), len(statuses)-1)])
		bodies = append(bodies, string(body))
	}))
	t.Cleanup(server.Close)
	return server, func() []string {
		mu.Lock()
		defer mu.Unlock()
		return bodies
	}
}

func TestDelivery(t *testing.T) {
	data := openFolder(t)
	_, err := data.Settings.EnsureSource(t.Context(), "us")
	require.NoError(t, err)
	for name, test := range map[string]struct {
		statuses []int
		sources  []string
		requests int
		delivery activity.Delivery
		failure  string
	}{
		"retried until it is taken": {[]int{500, 429, 204}, nil, 3, activity.DeliveryDone, ""},
		"given up":                  {[]int{503}, nil, 4, activity.DeliveryFailed, "the webhook answered 503 Service Unavailable"},
		"refused":                   {[]int{404}, nil, 1, activity.DeliveryFailed, "the webhook answered 404 Not Found"},
		"redirected":                {[]int{302, 200}, nil, 1, activity.DeliveryFailed, "the webhook answered 302 Found"},
		"for another source":        {[]int{200}, []string{"us"}, 0, activity.DeliveryNone, ""},
	} {
		server, received := channel(t, test.statuses...)
		hook := settings.Webhook{URL: server.URL + "/secret", Format: "json", Sources: test.sources}
		require.NoError(t, data.Settings.SetWebhook(t.Context(), hook))
		file(t, data, name)
		checked(t, data, time.Now())

		stopped, stop := context.WithCancel(t.Context())
		stop()
		require.Error(t, deliver(stopped, data, newClient(3, time.Millisecond)))
		for range 2 {
			require.NoError(t, deliver(t.Context(), data, newClient(3, time.Millisecond)))
		}
		all, err := data.Activity.Alerts(t.Context())
		require.NoError(t, err)
		assert.Len(t, received(), test.requests, name)
		assert.Equal(t, test.delivery, all[0].Delivery, name)
		assert.Equal(t, test.failure, all[0].Failure, name)
	}
}

func TestAFailureKeepsTheAddressSecret(t *testing.T) {
	server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }))
	defer server.Close()
	hook := settings.Webhook{URL: server.URL + "/secret"}
	require.EqualError(t, post(t.Context(), newClient(1, time.Millisecond), hook, activity.Alert{}),
		"the webhook could not be reached")

	err := Try(t.Context(), hook, time.Now())
	require.ErrorContains(t, err, "the webhook could not be reached: ")
	assert.NotContains(t, err.Error(), "secret")
}

func TestPlayersTextPingsNobody(t *testing.T) {
	alert := activity.Alert{Source: "eu", Text: "@everyone <!channel> <@1> [x](y)"}
	for format, want := range map[string]string{
		"slack": `{"text": "Rejoin, eu: @\u200beveryone &lt;!channel&gt; &lt;@\u200b1&gt; [x](y)",
			"mrkdwn": false, "unfurl_links": false, "unfurl_media": false}`,
		"discord": `{"content": "Rejoin, eu: @\u200beveryone \\<!channel\\> \\<@\u200b1\\> \\[x\\](y)",
			"allowed_mentions": {"parse": []}, "flags": 4}`,
	} {
		got, err := json.Marshal(payload(format, alert))
		require.NoError(t, err)
		assert.JSONEq(t, want, string(got))
	}
}

func TestEventsThatWereSetAsideRaiseOneAlert(t *testing.T) {
	data, now := openFolder(t), time.Now()
	require.NoError(t, data.Journal.NoteLoss(t.Context(), "eu", errors.New("stored events are damaged")))
	raised := checked(t, data, now)
	require.Equal(t, []tune.Rule{tune.EventsLost}, rulesOf(raised))
	assert.Contains(t, raised[0].Text, "damaged")
	assert.Len(t, checked(t, data, now.Add(time.Hour)), 1)
}

func TestAFillingQuotaRaisesOneAlertBeforeItIsFull(t *testing.T) {
	data, now := openFolder(t), time.Now()
	_, err := data.Settings.UpdateSource(t.Context(), "eu", func(s *settings.SourceSettings) { s.FiledQuota = 1 })
	require.NoError(t, err)
	fill := func(kilobytes int) {
		log := reconnect.Attributes{"log": strings.Repeat("x", kilobytes*500)} // it is stored twice
		_, err := data.Inbox.Add(t.Context(), reconnect.Report{Source: "eu", Attributes: log})
		require.NoError(t, err)
	}
	fill(800)
	assert.Empty(t, checked(t, data, now))
	fill(100)
	raised := checked(t, data, now)
	require.Equal(t, []tune.Rule{tune.QuotaFilling}, rulesOf(raised))
	assert.Contains(t, raised[0].Text, "86% of their 1 MiB")
	assert.Len(t, checked(t, data, now.Add(time.Minute)), 1)

	_, err = data.Settings.UpdateSource(t.Context(), "eu", func(s *settings.SourceSettings) { s.FiledQuota = 2 })
	require.NoError(t, err)
	assert.False(t, checked(t, data, now.Add(2*time.Minute))[0].Open())
}

func TestAMessageStaysWithinThePublishedLimits(t *testing.T) {
	for _, letter := range []string{"&", "_", "@", "😡"} {
		long := strings.Repeat(letter, 5000)
		alert := activity.Alert{Source: strings.Repeat("_", 64), Text: long, Present: long}
		for _, alert.EndedAt = range []time.Time{{}, time.Now()} {
			length := func(format, field string) int {
				return len(utf16.Encode([]rune(payload(format, alert).(map[string]any)[field].(string))))
			}
			assert.LessOrEqual(t, length("slack", "text"), 4000, letter)
			assert.LessOrEqual(t, length("discord", "content"), 2000, letter)
		}
	}
}

func TestRetriesFollowACorrectedAddressAndAFailureCanBeResent(t *testing.T) {
	data, ctx := openFolder(t), t.Context()
	setHook := func(url string) {
		require.NoError(t, data.Settings.SetWebhook(ctx, settings.Webhook{URL: url, Format: "json"}))
	}
	wrong, _ := channel(t, http.StatusServiceUnavailable)
	right, received := channel(t, http.StatusNotFound, http.StatusOK)
	file(t, data, "My sword is gone")
	id := checked(t, data, time.Now())[0].ID
	require.ErrorContains(t, Resend(ctx, data, id), "no webhook takes the alerts of eu")

	setHook(wrong.URL)
	done := make(chan error)
	go func() { done <- deliver(ctx, data, newClient(1, time.Hour)) }()
	require.Eventually(t, func() bool {
		all, _ := data.Activity.Alerts(ctx)
		return all[0].Delivery == activity.DeliveryPending && strings.Contains(all[0].Failure, "503")
	}, time.Minute, time.Millisecond)
	setHook(right.URL)
	require.NoError(t, <-done)
	assert.Equal(t, activity.DeliveryFailed, checked(t, data, time.Now())[0].Delivery)

	require.NoError(t, Resend(ctx, data, id))
	require.NoError(t, deliver(ctx, data, newClient(0, 0)))
	assert.Equal(t, activity.DeliveryDone, checked(t, data, time.Now())[0].Delivery)
	assert.Len(t, received(), 2)
}
