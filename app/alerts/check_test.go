package alerts

import (
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// play stores 100 returns a minute, of which some resume, and checks after each minute.
// It gives the alerts about the success rate so far.
func play(t *testing.T, data *folder.Folder, now *time.Time, minutes, resumed int) (falls []activity.Alert) {
	t.Helper()
	for range minutes {
		*now = now.Add(time.Minute)
		good := reconnect.Report{Kind: reconnect.Capture, Summary: reconnect.Summary{At: *now, Outcome: reconnect.OutcomeResumed}}
		bad := good
		bad.Outcome, bad.Reason = reconnect.OutcomeRefused, reconnect.GraceExpired
		reports := slices.Concat(slices.Repeat([]reconnect.Report{good}, resumed),
			slices.Repeat([]reconnect.Report{bad}, 100-resumed))
		_, err := data.Inbox.BeginImport("eu").Add(t.Context(), reports)
		require.NoError(t, err)
		falls = slices.DeleteFunc(checked(t, data, *now), func(a activity.Alert) bool { return a.Rule != tune.SuccessFalling })
		require.NoError(t, deliver(t.Context(), data, newClient(0, 0)))
	}
	return falls
}

func TestAFallEndsWithItsRecoveryAndARelapseIsTold(t *testing.T) {
	data, now := openFolder(t), time.Now().Add(time.Hour)
	play(t, data, &now, 1, 97)
	now = now.Add(time.Hour)
	server, received := channel(t, http.StatusOK)
	require.NoError(t, data.Settings.SetWebhook(t.Context(), settings.Webhook{URL: server.URL, Format: "json"}))

	falls := play(t, data, &now, 2, 50)
	require.Len(t, falls, 1)
	assert.Contains(t, falls[0].Text, "50% of 100 returning players resumed, against 97%")
	assert.Contains(t, falls[0].Present, "50% of 200")

	falls = play(t, data, &now, 6, 97)
	require.Len(t, falls, 1)
	assert.False(t, falls[0].Open())

	falls = play(t, data, &now, 2, 34)
	require.Len(t, falls, 2)
	assert.True(t, falls[1].Open())
	require.Len(t, received(), 3)
	assert.Regexp(t, `Ended after 7 min. In the last 5 minutes, 97% .*"state":"ended"`, received()[1])
}

func TestNeitherALongFallNorSilenceIsARecovery(t *testing.T) {
	data, now := openFolder(t), time.Now()
	play(t, data, &now, 1, 97)
	var falls []activity.Alert
	for range 13 {
		now = now.Add(13 * time.Minute)
		falls = play(t, data, &now, 1, 50)
	}
	require.Len(t, falls, 1)
	assert.True(t, falls[0].Open(), "the day's rate is now close to 50% too")

	all := checked(t, data, now.Add(time.Hour))
	assert.Contains(t, all[len(all)-1].Present, "nothing to judge it by")
}

func TestAnAlertEndsWithItsIssue(t *testing.T) {
	data := openFolder(t)
	file(t, data, "My sword is gone")
	issue := checked(t, data, time.Now())[0].Issue
	require.NoError(t, data.Inbox.Triage(t.Context(), issue, "ben", inbox.Triage{Status: inbox.StatusIgnored}))
	assert.False(t, checked(t, data, time.Now())[0].Open())
}
