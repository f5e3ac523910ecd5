package watch_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

// many gives players a script each.
func many(t *testing.T, prefix string, players int, script func(i int) string) (events []reconnect.Event) {
	t.Helper()
	for i := range players {
		events = append(events, watchtest.Events(t, fmt.Sprint(prefix, i), script(i))...)
	}
	return events
}

func with(events []reconnect.Event, change func(*reconnect.Event)) []reconnect.Event {
	for i := range events {
		change(&events[i])
	}
	return events
}

func TestMassDrops(t *testing.T) {
	staying := func(players int, node string) []reconnect.Event {
		events := many(t, "stays", players, func(i int) string { return fmt.Sprintf("1 joined s1 match=calm%d", i) })
		return with(events, func(e *reconnect.Event) { e.Node = node })
	}
	mass := func(change func(*reconnect.Event)) []reconnect.Event { return with(watchtest.MassDrop(t, 12), change) }
	inStep := reconnect.MassDrop{Players: 12, Online: 12, Retries: reconnect.RetriesInStep}
	jitter := rand.New(rand.NewPCG(1, 1))

	for name, c := range map[string]struct {
		events []reconnect.Event
		want   reconnect.MassDrop
	}{
		"everyone":        {watchtest.MassDrop(t, 12), inStep},
		"with no matches": {mass(func(e *reconnect.Event) { e.Match = "" }), inStep},
		"over half": {
			slices.Concat(watchtest.MassDrop(t, 12), staying(11, "")),
			reconnect.MassDrop{Players: 12, Online: 23, Retries: reconnect.RetriesInStep},
		},
		"one node of two": {
			slices.Concat(mass(func(e *reconnect.Event) { e.Node = "a" }), staying(100, "b")),
			reconnect.MassDrop{Players: 12, Online: 12, Node: "a", Retries: reconnect.RetriesInStep},
		},
		"retries with jitter": {mass(func(e *reconnect.Event) {
			if e.Step == reconnect.Accepted {
				e.At = e.At.Add(time.Duration(jitter.IntN(3000)) * time.Millisecond)
			}
		}), reconnect.MassDrop{Players: 12, Online: 12, Retries: reconnect.RetriesSpread}},

		"nine players":    {events: watchtest.MassDrop(t, 9)},
		"only half":       {events: slices.Concat(watchtest.MassDrop(t, 12), staying(12, ""))},
		"one match":       {events: mass(func(e *reconnect.Event) { e.Match = "m" })},
		"injected faults": {events: mass(func(e *reconnect.Event) { e.Fault = "cut" })},
		"kicks":           {events: mass(func(e *reconnect.Event) { e.Reason = reconnect.Kicked })},
		"a source that reports no joins": {
			events: slices.DeleteFunc(watchtest.MassDrop(t, 12), func(e reconnect.Event) bool { return e.Step == reconnect.Joined }),
		},
		"over six seconds": {events: many(t, "p", 12, func(i int) string {
			return fmt.Sprintf("0 joined s1 match=m%d; %g held s1 match=m%[1]d", i, 60+float64(i)/2)
		})},
	} {
		reports := source.Reports(c.events)
		require.NotEmpty(t, reports, name)
		for _, report := range reports {
			assert.Equal(t, c.want, report.MassDrop, name)
			assert.Equal(t, c.want.Players > 0, strings.Contains(watchtest.Verdicts([]reconnect.Report{report}), "mass_drop"), name)
		}
	}
}

// ordinaryDay is a day of players whose links fail at random, about twice an hour.
func ordinaryDay(seed uint64, players int, limit time.Duration) (events []reconnect.Event) {
	random := rand.New(rand.NewPCG(seed, 0))
	lasting := func(mean time.Duration) time.Duration { return time.Duration(random.ExpFloat64() * float64(mean)) }
	for i := range players {
		at, session := timelinetest.At(random.Float64()*86_400), 0
		add := func(step reconnect.Step, reason reconnect.Reason) {
			events = append(events, reconnect.Event{
				At: at, Step: step, Reason: reason, Player: fmt.Sprint("p", i), Match: fmt.Sprint("m", i/8), Session: fmt.Sprint(session),
			})
		}
		add(reconnect.Joined, "")
		for leaves := at.Add(lasting(3 * time.Hour)); at.Before(leaves); {
			age := lasting(30 * time.Minute)
			if i%4 == 0 {
				age = lasting(2 * time.Minute) // a poor network
			}
			if i%50 == 1 {
				age = min(age, limit+lasting(50*time.Millisecond))
			}
			at = at.Add(age)
			add(reconnect.Held, reconnect.ConnectionLost)
			at, session = at.Add(time.Second+lasting(3*time.Second)), session+1
			add(reconnect.Accepted, "")
		}
		at = at.Add(time.Minute)
		add(reconnect.Closed, reconnect.Left)
	}
	return events
}

func ageLimits(events []reconnect.Event) map[reconnect.Millis]int {
	limits := map[reconnect.Millis]int{}
	for _, report := range source.Reports(events) {
		for _, finding := range report.Findings {
			if finding.Name == reconnect.FoundFixedAgeCuts {
				limits[*finding.Evidence.Age]++
			}
		}
	}
	return limits
}

func TestADayOfOrdinaryDropsShowsNoPattern(t *testing.T) {
	t.Parallel()
	reports := source.Reports(ordinaryDay(1, 2000, 1000*time.Hour))
	require.Greater(t, len(reports), 20_000)
	for _, report := range reports {
		require.Zero(t, report.MassDrop)
		require.Zero(t, report.AgeLimit)
	}
}

func TestALimitThatFewPlayersMeetStandsOutOfAnOrdinaryDay(t *testing.T) {
	t.Parallel()
	limits := ageLimits(ordinaryDay(2, 400, 10*time.Minute))
	assert.Len(t, limits, 1)
	assert.Greater(t, limits[600_000], 50)
}

func TestFixedAgeCuts(t *testing.T) {
	assert.Equal(t, map[reconnect.Millis]int{30_000: 12}, ageLimits(watchtest.FixedAgeCuts(t, 4, 3)))
	acrossMidnight := with(watchtest.FixedAgeCuts(t, 4, 3), func(e *reconnect.Event) { e.At = e.At.Add(14*time.Hour - 70*time.Second) })
	assert.Equal(t, map[reconnect.Millis]int{30_000: 12}, ageLimits(acrossMidnight))

	for name, events := range map[string][]reconnect.Event{
		"nine links":      watchtest.FixedAgeCuts(t, 3, 3),
		"two players":     watchtest.FixedAgeCuts(t, 2, 10),
		"injected faults": with(watchtest.FixedAgeCuts(t, 4, 3), func(e *reconnect.Event) { e.Fault = "cut" }),
		"a match that began and crashed together": many(t, "p", 20, func(int) string { return "0 joined s1; 90 held s1" }),
		"failed handshakes":                       many(t, "p", 20, func(i int) string { return fmt.Sprintf("%d joined s1; %[1]d.3 held s1", 60*i) }),
	} {
		assert.Empty(t, ageLimits(events), name)
	}
}
