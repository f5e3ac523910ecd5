package watch_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

// scripts are by player.
type scripts map[string]string

func (s scripts) events(t *testing.T) (events []reconnect.Event) {
	t.Helper()
	for player, script := range s {
		events = append(events, watchtest.Events(t, player, script)...)
	}
	return events
}

func TestStamps(t *testing.T) {
	tuned := source
	tuned.Terms = func(at time.Time, player reconnect.Attributes) reconnect.Terms {
		if at.Before(timelinetest.At(61)) && player["connection"] == "cellular" {
			return reconnect.Terms{Grace: 60_000}
		}
		return reconnect.Terms{Grace: 30_000}
	}
	match := scripts{
		"left":   "0 joined s1; 30 closed s1 left",
		"tester": "0 joined s1; 60 dropped s1 fault=cut; 60 held s1; 62 accepted s2",
		"ana":    "5 joined s1 connection=cellular; 59 held s1 platform=ios; 62 accepted s2 connection=wifi",
		"ben":    "5 joined s1; 60 held s1; 62 accepted s2",
	}
	require.Equal(t, "resumed: | resumed: | resumed:", watchtest.Verdicts(tuned.Reports(match.events(t))))

	match["cy"] = "5 joined s1; 61 held s1; 62 accepted s2"
	reports := tuned.Reports(match.events(t))
	assert.Equal(t, "resumed: server_failure | resumed: server_failure | resumed: | resumed: server_failure", watchtest.Verdicts(reports))
	ana := reports[0]
	assert.Equal(t, []int{4, 3}, []int{ana.MatchSize, ana.DroppedTogether})
	assert.Equal(t, reconnect.Millis(59_000), *ana.MatchTime)
	assert.Equal(t, reconnect.Attributes{"connection": "cellular", "platform": "ios"}, ana.Attributes)
	assert.Equal(t, reconnect.Millis(60_000), ana.Policy.Grace)
}

func TestPlayersWhoLoseTheirHostAreNoOutage(t *testing.T) {
	const guest = "5 joined s1; 70 held s1 timeout"
	for host, want := range map[string]string{
		"0 joined s1; 60 closed s1 host_left":                   "unknown:",
		"0 joined s1 match=m2; 60 closed s1 host_left match=m2": "unknown: server_failure",
		"0 joined s1; 200 closed s1 host_left":                  "unknown: server_failure",
	} {
		match := scripts{"host": host, "ana": guest, "ben": guest, "cy": guest}
		assert.Equal(t, want, watchtest.Verdicts(source.Reports(match.events(t))[:1]), host)
	}
}

func TestDropsAloneDoNotMakeAnOutage(t *testing.T) {
	const drop = "60 held s1; 62 accepted s2"
	reports := source.Reports(scripts{"ana": drop, "ben": drop, "cy": drop}.events(t))
	assert.Equal(t, "resumed: | resumed: | resumed:", watchtest.Verdicts(reports))
}

func TestAStringOfDropsIsNoOutage(t *testing.T) {
	reports := source.Reports(scripts{
		"ana": "0 joined s1; 58.5 held s1; 62 accepted s2",
		"ben": "0 joined s1; 60 held s1; 62 accepted s2",
		"cy":  "0 joined s1; 61.5 held s1; 62 accepted s2",
	}.events(t))
	assert.Equal(t, "resumed: | resumed: | resumed:", watchtest.Verdicts(reports))
	assert.Equal(t, 2, reports[1].DroppedTogether)
}
