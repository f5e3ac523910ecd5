package console_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console"
	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

func TestARunningConsoleLetsGoOfEachThingAtItsSourcesAge(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t, func(options *console.Options) { options.RetentionInterval = 20 * time.Millisecond })
	for _, source := range []string{"eu", "us"} {
		consoletest.Call[any](c.Client, "POST /sources/"+source+"/events", append(
			watchtest.Events(t, "clean", watchtest.Cut+watchtest.Resume),
			watchtest.Events(t, "refused", watchtest.Cut+"70 attempted s2; 70 refused s2 bad_signature")...))
		consoletest.Call[any](c.Client, "POST /sources/"+source+"/flush", nil)
		consoletest.Call[any](c.Client, "POST /reports", map[string]string{"source": source, "player": "filed", "message": "hi"})
	}
	consoletest.Call[any](c.Client, "PATCH /sources/eu", `{"clean_body_days": 1, "body_days": 3, "summary_days": 5}`)

	// kept maps each player who has a report to whether it has its timeline, and tells whether events are left.
	kept := func(source string) map[string]bool {
		events, err := c.Journal.Sightings(t.Context(), source, "")
		require.NoError(t, err)
		all := map[string]bool{"events": len(events) > 0}
		for _, report := range c.Reports("source:" + source) {
			var whole reconnect.Report
			// It may have gone since the search, and then has no timeline.
			require.NoError(t, json.Unmarshal([]byte(c.Do("GET /reports/"+report.ID, nil).Body), &whole))
			all[report.Player] = len(whole.Timeline) > 0
		}
		return all
	}
	require.Len(t, c.Reports("source:eu has:finding"), 1)
	everything := map[string]bool{"events": true, "clean": true, "refused": true, "filed": false}
	require.Equal(t, everything, kept("eu"))

	for _, want := range []map[string]bool{
		{"events": false, "clean": false, "refused": true, "filed": false},
		{"events": false, "clean": false, "refused": false, "filed": false},
		{"events": false, "filed": false},
	} {
		for _, table := range []string{"pages", "reports"} { // two days pass
			require.NoError(t, c.Store.Exec(t.Context(),
				"UPDATE "+table+" SET stored_at = stored_at - ?", (48*time.Hour).Milliseconds()))
		}
		consoletest.Until(t, fmt.Sprint("eu keeps ", want), func() bool { return maps.Equal(want, kept("eu")) })
		require.NoError(t, c.Inbox.Sweep(t.Context(), time.Now()))
		require.Equal(t, want, kept("eu"), "and no more goes")
	}
	assert.Equal(t, everything, kept("us"), "six days are within the defaults")
}
