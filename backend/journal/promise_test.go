package journal_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

// games generates the events of a few players, whose stories may overlap and may lie days apart.
func games(tb testing.TB) *rapid.Generator[[]reconnect.Event] {
	tb.Helper()
	shifts := []time.Duration{0, 0, time.Second, 59 * time.Second, 4 * time.Minute, time.Hour, 13 * time.Hour, -24 * time.Hour, 365 * 24 * time.Hour}
	part := rapid.Custom(func(t *rapid.T) (events []reconnect.Event) {
		player := rapid.SampledFrom([]string{"ana", "ben", "cy", "dee"}).Draw(t, "player")
		switch rapid.IntRange(0, 11).Draw(t, "kind") {
		case 0, 1:
			events = watchtest.Nonsense(player).Draw(t, "nonsense")
		case 2:
			events = watchtest.Events(tb, player, watchtest.Marathon(8, 50))
		case 3:
			events = watchtest.MassDrop(tb, 11)
		case 4:
			events = watchtest.FixedAgeCuts(tb, 4, 3)
		default:
			events = watchtest.Events(tb, player, rapid.SampledFrom(watchtest.Stories()).Draw(t, "story").Script)
		}
		for i := range events {
			if events[i].Step == reconnect.Changed { // changes of one instant keep their order of arrival
				events[i].At = events[i].At.Add(time.Duration(rapid.IntRange(0, 1e6).Draw(t, "apart")))
				events[i].Patch, events[i].What = nil, ""
			}
		}
		return shifted(events, rapid.SampledFrom(shifts).Draw(t, "shift"))
	})
	return rapid.Map(rapid.SliceOfN(part, 1, 5), func(parts [][]reconnect.Event) []reconnect.Event { return slices.Concat(parts...) })
}

func TestTheSameEventsGiveTheSameReportsHoweverTheyArrive(outer *testing.T) {
	r, runs := newRig(outer), 0
	rapid.Check(outer, func(t *rapid.T) {
		runs++
		r.use(fmt.Sprint("run-", runs))
		r.limits = rapid.SampledFrom([]journal.Limits{journal.DefaultLimits, {RoundBytes: 1, Chunk: 2, Slice: 1}}).Draw(t, "limits")
		events := games(outer).Draw(t, "events")
		sent := slices.Concat(events, rapid.SliceOfN(rapid.SampledFrom(events), 0, 10).Draw(t, "repeats"))
		if rapid.Bool().Draw(t, "shuffled") {
			sent = rapid.Permutation(sent).Draw(t, "order")
		}
		for batch := range slices.Chunk(sent, 1+len(sent)/rapid.IntRange(1, 10).Draw(t, "batches")) {
			r.append(batch...)
			r.now = r.now.Add(rapid.SampledFrom([]time.Duration{0, time.Second, 20 * time.Minute}).Draw(t, "delay"))
			switch rapid.IntRange(0, 19).Draw(t, "then") {
			case 0:
				r.restart()
			case 1, 2:
				r.finish()
			case 3, 4, 5:
			case 6, 7, 8, 9:
				r.cutUntilKilled(rapid.Int64Range(1, 30).Draw(t, "killed after"))
			default:
				r.cut()
			}
		}
		r.finish()
		r.requireReportsOf(t, events)
	})
}

// cutUntilKilled stops a round wherever it is when it has read so many drops.
func (r *rig) cutUntilKilled(drops int64) {
	ctx, kill := context.WithCancel(r.tb.Context())
	defer kill()
	whole := r.source
	defer func() { r.source = whole }()
	var read atomic.Int64
	r.source.Terms = func(at time.Time, player reconnect.Attributes) reconnect.Terms {
		if read.Add(1) == drops {
			kill()
		}
		return whole.Terms(at, player)
	}
	if _, err := r.cutter().Cut(ctx, r.now); ctx.Err() == nil {
		require.NoError(r.tb, err)
	}
}

func TestEveryStoryEventByEventAndBackwards(t *testing.T) {
	r := newRig(t)
	for i, story := range watchtest.Stories() {
		for _, direction := range []string{"forwards", "backwards"} {
			r.use(fmt.Sprint(direction, i))
			events := watchtest.Events(t, "ana", story.Script)
			if direction == "backwards" {
				slices.Reverse(events)
			}
			for _, event := range events {
				r.append(event)
				r.cut()
			}
			r.finish()
			assert.Equal(t, story.Want, r.verdicts(), "%s, %s", story.Name, direction)
		}
	}
}

func TestYesterdaysLogCountsForPlayersWhoAreOnline(t *testing.T) {
	r := newRig(t)
	var today, yesterday []reconnect.Event
	for i := range 20 {
		player := fmt.Sprint("p", i)
		today = append(today, watchtest.Events(t, player, "0 joined now; 60 token_issued now; 120 token_issued now; 360 token_issued now")...)
		yesterday = append(yesterday, shifted(watchtest.Events(t, player, watchtest.Cut+watchtest.Resume), -24*time.Hour+time.Duration(i)*time.Minute)...)
	}
	r.append(today...)
	r.cut()
	r.now = r.now.Add(6 * time.Minute)
	r.append(yesterday...)
	r.cut()
	assert.Equal(t, 20, strings.Count(r.verdicts(), "resumed:"))
	r.requireReportsOf(t, slices.Concat(today, yesterday))
}

func TestAThousandDropsOfOnePlayerInBatchesEitherWayRound(t *testing.T) {
	r := newRig(t)
	events := watchtest.Events(t, "ana", watchtest.Marathon(1000, 7))
	for _, direction := range []string{"forwards", "backwards"} {
		r.use(direction)
		batches := slices.Collect(slices.Chunk(events, 499))
		if direction == "backwards" {
			slices.Reverse(batches)
		}
		for _, batch := range batches {
			r.append(batch...)
			r.cut()
		}
		assert.Equal(t, 1000, r.count("reports"), direction)
	}
	r.requireReportsOf(t, events)
}

func TestADropWithNoOutcomeWaitsAndIsThenRevisedUnderItsID(t *testing.T) {
	r := newRig(t)
	round := r.deliver("ana", watchtest.Cut)
	assert.Empty(t, r.reports())
	assert.WithinDuration(t, r.now.Add(43*time.Second), round.NextDue, time.Millisecond)

	r.now = r.now.Add(15 * time.Minute)
	assert.Zero(t, r.cut().NextDue)
	unknown := r.reports()
	require.Equal(t, "unknown:", watchtest.Verdicts(unknown))

	r.deliver("ana", watchtest.Resume)
	require.Equal(t, "resumed:", r.verdicts())
	links, err := r.Journal.Captures(t.Context(), "eu", "ana")
	require.NoError(t, err)
	assert.Equal(t, []journal.CaptureLink{{ID: unknown[0].ID, At: unknown[0].At, Outcome: reconnect.OutcomeResumed, Findings: []reconnect.FindingName{}}}, links)
}

func TestLateEvidenceRetractsACapture(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", "0 joined s1; 60 joined s2")
	require.Equal(t, "started_over:", r.verdicts())
	r.deliver("ana", "50 closed s1 left")
	assert.Empty(t, r.reports())
	assert.Zero(t, r.count("drops"))
}

func TestLateWordThatTheHostLeftTakesBackAnOutage(t *testing.T) {
	r := newRig(t)
	for _, player := range []string{"ana", "ben", "cy"} {
		r.deliver(player, "5 joined s1; 70 held s1 timeout; 100 released - grace_expired")
	}
	r.finish()
	assert.Contains(t, r.verdicts(), "server_failure")
	r.deliver("host", "0 joined s1; 60 closed s1 host_left")
	r.finish()
	assert.Equal(t, "never_returned: | never_returned: | never_returned:", r.verdicts())
}

func TestARepeatRevisesNothing(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", watchtest.Marathon(5, 50))
	r.deliver("ana", watchtest.Marathon(5, 50)+"400 token_issued s5")
	assert.Equal(t, 5, r.count("reports"))
	assert.Zero(t, r.number("SELECT count(*) FROM revisions"))
}

func TestRejudgingAppliesNewTermsToThePast(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", watchtest.Cut+"70 released s1 grace_expired")
	require.Equal(t, "never_returned: slot_released_early", r.verdicts())
	r.source.Terms = func(time.Time, reconnect.Attributes) reconnect.Terms { return reconnect.Terms{Grace: 10_000} }
	require.NoError(t, r.cutter().Rejudge(t.Context()))
	r.cut()
	assert.Equal(t, "never_returned:", r.verdicts())
}

func TestNewTermsForThePastLoseNoReport(t *testing.T) {
	r := newRig(t)
	r.source.Terms = watch.Always(reconnect.Terms{Grace: 600_000})
	r.deliver("ana", watchtest.Cut+"90 released s1 grace_expired; 900 joined s2 match=m2")
	r.source.Terms = watch.Always(reconnect.Terms{Grace: 30_000})
	require.NoError(t, r.cutter().Rejudge(t.Context()))
	r.deliver("ana", "970 token_issued s2 match=m2")
	assert.Equal(t, "never_returned:", r.verdicts())
}

func TestAJoinThatIsToldTwiceStillTimesItsMatch(t *testing.T) {
	r := newRig(t)
	later := watchtest.Events(t, "ana", "600 held s1; 602 accepted s2")
	earlier := watchtest.Events(t, "ben", "0 joined s1; 0 joined s2; 10 closed s2 left")
	for _, events := range [][]reconnect.Event{later, earlier} {
		r.append(events...)
		r.finish()
	}
	r.requireReportsOf(t, slices.Concat(later, earlier))
}
