package watch_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

func viewAt(t *testing.T, seconds float64, script string) reconnect.Player {
	t.Helper()
	stream := watch.NewStream(source)
	stream.Add(watchtest.Events(t, "ana", script)...)
	stream.Advance(timelinetest.At(seconds))
	ana, known := stream.View("ana", timelinetest.At(seconds))
	require.True(t, known)
	return ana
}

func TestAPlayerThroughADrop(t *testing.T) {
	script := watchtest.HalfOpen
	ana := viewAt(t, 60, script)
	assert.Equal(t, reconnect.Away, ana.Status)
	assert.True(t, ana.Sessions[0].Ghost)

	script += "68 held s1 timeout;"
	ana = viewAt(t, 68, script)
	assert.Equal(t, timelinetest.At(98), ana.GraceEndsAt)
	assert.False(t, ana.Sessions[0].Ghost)

	script += "70 refused x bad_signature token=z; 72 accepted s2 token=b; 73 playing s2; 74 playing s2;"
	ana = viewAt(t, 74, script)
	assert.Equal(t, reconnect.Connected, ana.Status)
	assert.Zero(t, ana.GraceEndsAt)
	require.Len(t, ana.Sessions, 2)
	assert.Equal(t, "b", ana.Sessions[1].Token.Fingerprint)
	assert.Len(t, ana.Steps, 6)

	assert.Equal(t, reconnect.Gone, viewAt(t, 80, script+"80 closed s2 left").Status)
}

func TestADropThatOnlyATapSawDoesNotHealByItself(t *testing.T) {
	const dropped = "60 dropped s1 by=tap fault=rebind"
	assert.Equal(t, reconnect.Away, viewAt(t, 120, "0 joined s1 by=tap;"+dropped).Status)
	assert.Equal(t, reconnect.Connected, viewAt(t, 120, "0 joined s1;"+dropped).Status)
}

func TestASecondJoinIsADuplicateUntilTheFirstSessionEnds(t *testing.T) {
	const joins = "0 joined s1; 60 joined s2;"
	ana := viewAt(t, 65, joins)
	assert.True(t, ana.Duplicate)
	assert.Equal(t, timelinetest.At(60), ana.DuplicateSince)
	assert.Equal(t, reconnect.Millis(5000), ana.Sessions[0].Overlap)

	ana = viewAt(t, 90, joins+"90 closed s1 timeout")
	assert.False(t, ana.Duplicate)
	assert.Equal(t, reconnect.Connected, ana.Status)
	assert.Equal(t, reconnect.Millis(30_000), ana.Sessions[0].Overlap)
}

func TestASessionNotHeardOfForHoursIsNoGhost(t *testing.T) {
	ana := viewAt(t, 14_401, "0 joined s1; 14400 joined s2")
	assert.False(t, ana.Duplicate)
	assert.False(t, ana.Sessions[0].Ghost)
}

// start is when the events of a roster's players arrive.
var start = time.Date(2030, time.May, 1, 0, 0, 0, 0, time.UTC)

func (s scripts) enter(t *testing.T, roster *watch.Roster, now time.Time) *watch.Roster {
	t.Helper()
	for player, script := range s {
		roster.Put(source.Read(onePage(watchtest.Events(t, player, script))).Presence(now), now)
	}
	return roster
}

func TestASilentSenderLeavesNoGhost(t *testing.T) {
	players := scripts{"rejoined": "0 joined s1; 60 joined s2", "held": watchtest.Cut, "stalled": watchtest.Joined + "60 dropped s1"}
	roster := players.enter(t, watch.NewRoster(10), start)
	require.Equal(t, watch.Counts{Connected: 1, Away: 2, Duplicates: 1}, roster.Select(watch.Query{}, start).Counts)

	assert.Equal(t, watch.Counts{Connected: 2, Gone: 1}, roster.Select(watch.Query{}, start.Add(121*time.Second)).Counts)
	for player, script := range players {
		assert.False(t, viewAt(t, 181, script).Sessions[0].Ghost, player)
	}
	assert.Equal(t, "unknown: | started_over:", watchtest.Verdicts(source.Reports(players.events(t))))
}

func TestWhoLeavesTheRoster(t *testing.T) {
	players := scripts{"playing": watchtest.Joined, "left": watchtest.Joined + "60 closed s1 left", "lost": watchtest.Cut}
	roster := players.enter(t, watch.NewRoster(10), start)
	after := func(silence time.Duration) []string {
		roster.Expire(start.Add(silence))
		return roster.Select(watch.Query{}, start.Add(silence)).Players
	}
	assert.Len(t, after(5*time.Minute), 3)
	assert.Equal(t, []string{"playing"}, after(20*time.Minute))
	assert.Empty(t, after(13*time.Hour))
	assert.Empty(t, roster.Matches(start))
}

func TestPastItsLimitTheRosterLosesTheGoneAndThenTheLongestSilent(t *testing.T) {
	roster := watch.NewRoster(3)
	for i, script := range []string{watchtest.Joined, watchtest.Joined, "0 joined s1; 1 closed s1 left", watchtest.Joined, watchtest.Joined} {
		scripts{fmt.Sprint(i): script}.enter(t, roster, start.Add(time.Duration(i)*time.Second))
	}
	assert.Equal(t, []string{"1", "3", "4"}, roster.Select(watch.Query{}, start).Players)
}

func TestQueries(t *testing.T) {
	roster := scripts{"ana": "0 joined s1 match=m9"}.enter(t, watch.NewRoster(10), start)
	scripts{
		"dee": "0 joined s1 match=m2; 9 joined s2 match=m2",
		"cy":  "0 joined s1 match=m2 platform=iOS",
		"ben": "0 joined s1 platform=iOS; 5 held s1",
		"ana": "1 joined s1",
	}.enter(t, roster, start)

	counts := watch.Counts{Connected: 3, Away: 1, Duplicates: 1}
	for _, q := range []struct {
		query watch.Query
		want  []string
		total int
	}{
		{watch.Query{}, []string{"dee", "ana", "ben", "cy"}, 4},
		{watch.Query{Offset: 1, Limit: 2}, []string{"ana", "ben"}, 4},
		{watch.Query{Offset: 9}, []string{}, 4},
		{watch.Query{Text: "M2 ios"}, []string{"cy"}, 1},
		{watch.Query{Match: "m1", Status: reconnect.Away}, []string{"ben"}, 1},
		{watch.Query{Duplicate: true}, []string{"dee"}, 1},
	} {
		assert.Equal(t, watch.Selection{Players: q.want, Total: q.total, Counts: counts}, roster.Select(q.query, start), q.query)
	}
	matches := roster.Matches(start)
	assert.Equal(t, []watch.Match{
		{ID: "m1", StartedAt: timelinetest.At(0), Counts: watch.Counts{Connected: 1, Away: 1}},
		{ID: "m2", StartedAt: timelinetest.At(0), Counts: watch.Counts{Connected: 2, Duplicates: 1}},
	}, matches)
	first, _ := roster.Match("m1", start)
	assert.Equal(t, matches[0], first)
}
