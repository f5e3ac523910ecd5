package watch_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rejoin-console/rejoin/backend/packed"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

func TestMain(m *testing.M) { timelinetest.Seeded(m) }

var source = watch.Source{Name: "test", Terms: watch.Always(reconnect.DefaultPolicy().Terms)}

func reportsOf(t *testing.T, script string) []reconnect.Report {
	t.Helper()
	return source.Reports(watchtest.Events(t, "ana", script))
}

func TestWhereAReportBeginsAndEnds(t *testing.T) {
	for _, story := range watchtest.Stories() {
		assert.Equal(t, story.Want, watchtest.Verdicts(reportsOf(t, story.Script)), story.Name)
	}
}

func TestATakeoverThatATapReadsAsAKickIsNoKick(t *testing.T) {
	const script = `0 joined s1; 0 joined t1 by=tap; 5 dropped t1 by=tap; 7 accepted s2;
		7.01 closed t1 kicked by=tap; 7.02 returned t2 by=tap; 7.03 closed s1 `
	assert.Empty(t, reportsOf(t, script+"replaced")[0].Findings)
	assert.Equal(t, reconnect.FoundRemovedByLogic, reportsOf(t, script+"kicked")[0].Findings[0].Name)
}

func TestAReturnWhoseReplyIsLostIsPartOfItsDrop(t *testing.T) {
	const script = `0 joined t1 by=tap; 1 playing - by=client slot=a; 2 dropped t1 by=tap; 2 held t1 by=tap;
		3 attempted t2 by=tap; 3 returned t2 by=tap; 3 dropped t2 by=tap fault=lose_reply; 3 held t2 by=tap;
		4 attempted t3 by=tap; 4 returned t3 by=tap; 4.1 playing - by=client slot=a`
	reports := reportsOf(t, script)
	require.Len(t, reports, 1)
	assert.Equal(t, reconnect.OutcomeResumed, reports[0].Outcome)
}

// onePage holds all of a player's events, so that nothing is carried.
func onePage(events []reconnect.Event) watch.Page {
	page := watch.Page{Player: events[0].Player}
	for i := range events {
		page.Add(packed.Pack(&events[i]))
	}
	page.Minute = watch.MinuteOf(page.Newest())
	return page
}

func TestWhereTheMinutesFallChangesNoReport(t *testing.T) {
	stories := append(watchtest.Stories(), watchtest.Story{Name: "a marathon", Script: watchtest.Marathon(12, 45)})
	for _, story := range stories {
		for shift := time.Duration(0); shift < time.Minute; shift += 995 * time.Millisecond {
			// A step of play in another match gives the player a page in each minute.
			script := story.Script + ";"
			for minute := range 20 {
				script += fmt.Sprintf("%d token_issued lobby match=lobby;", 60*minute)
			}
			events, whole := watchtest.Events(t, "ana", script), source
			for i := range events {
				if events[i].At = events[i].At.Add(shift); events[i].Step == reconnect.Synced && events[i].By != reconnect.ByTap {
					whole.NoteSynced(events[i].At)
				}
			}
			reading := whole.Read(onePage(events))
			settled, open := reading.Marks()
			reports := source.Reports(events)
			require.Len(t, reports, len(settled.With(open).Drops), "%s, %s later", story.Name, shift)
			for _, report := range reports {
				draft := reading.Draft(report.ID)
				require.NotNil(t, draft, "%s, %s later", story.Name, shift)
				want := draft.Capture(watch.Stamps{}).Report
				want.MatchSize, want.DroppedTogether, want.MatchTime = report.MatchSize, report.DroppedTogether, report.MatchTime
				require.Equal(t, want, report, "%s, %s later", story.Name, shift)
			}
		}
	}
}

func TestTheOrderOfEventsDoesNotMatterEvenForNonsense(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		events := watchtest.Nonsense("ana").Draw(t, "events")
		reports := source.Reports(events)
		require.Equal(t, reports, source.Reports(rapid.Permutation(slices.Concat(events, events)).Draw(t, "order")))

		ids := map[string]bool{}
		for _, report := range reports {
			require.False(t, ids[report.ID], "two reports have one ID")
			ids[report.ID] = true
		}
	})
}

func TestEveryDropOfAMarathonIsAReport(t *testing.T) {
	reports := reportsOf(t, watchtest.Marathon(3000, 5))
	require.Equal(t, strings.Repeat(" | resumed:", 3000)[3:], watchtest.Verdicts(reports))
	assert.Equal(t, "ios", reports[2999].Attributes["platform"])
}

func TestTheCarryStaysSmall(t *testing.T) {
	var script strings.Builder
	for tenth := range 36_000 {
		fmt.Fprintf(&script, "%d.%d token_issued s0 token=t%d;", tenth/10, tenth%10, tenth)
	}
	for name, script := range map[string]string{"busy play": script.String(), "a marathon": watchtest.Marathon(100, 36)} {
		pages := map[watch.Minute]*watch.Page{}
		first := watch.MinuteOf(timelinetest.At(0))
		for minute := range watch.Minute(60) {
			pages[first+minute] = &watch.Page{Player: "ana", Minute: first + minute}
		}
		for _, event := range watchtest.Events(t, "ana", script) {
			if page := pages[watch.MinuteOf(event.At)]; page != nil {
				page.Events = append(page.Events, packed.Pack(&event))
			}
		}
		var carry watch.Carry
		for minute := range watch.Minute(60) {
			page := pages[first+minute]
			page.Add()
			page.Carried = carry
			carry = source.Read(*page).Carry()
			require.Less(t, len(carry.Events)+len(carry.Context), 40, name)
		}
	}
}

func TestAFloodOfChangesMakesNoFalseFinding(t *testing.T) {
	var script strings.Builder
	script.WriteString(watchtest.Joined + `60 held s1 state={"score":0};`)
	for i := range 5000 {
		fmt.Fprintf(&script, "61.%04d changed s1 score=%d;", i, i)
	}
	assert.Equal(t, "resumed:", watchtest.Verdicts(reportsOf(t, script.String()+`62 accepted s2; 62 restored s2 state={"score":4999}`)))
}

func TestOnlyADropWithNoOutcomeYetIsWaitedFor(t *testing.T) {
	const syncs = watchtest.Joined + "0 synced lobby match=lobby; 60 held s1;"
	for script, want := range map[string]time.Time{
		watchtest.Cut:                          timelinetest.At(103),
		watchtest.Cut + "62 accepted s2":       {},
		syncs + "62 accepted s2":               timelinetest.At(67),
		syncs + "62 accepted s2; 63 synced s2": {},
	} {
		assert.Equal(t, want, source.Captures(watchtest.Events(t, "ana", script))[0].Due, script)
	}
}

func TestAStreamThatAdvancesGivesTheSameCapturesEarlier(t *testing.T) {
	var events []reconnect.Event
	for hour := range 96 {
		for i, story := range watchtest.Stories() {
			for _, event := range watchtest.Events(t, fmt.Sprint("p", hour%20, "-", i), story.Script) {
				event.At = event.At.Add(time.Duration(hour) * time.Hour)
				events = append(events, event)
			}
		}
	}
	slices.SortStableFunc(events, func(a, b reconnect.Event) int { return a.At.Compare(b.At) })

	stream := watch.NewStream(source)
	var early []watch.Capture
	for _, event := range events {
		stream.Add(event)
		early = append(early, stream.Advance(event.At)...)
	}
	want := source.Captures(events)
	assert.Greater(t, len(early), len(want)/2)
	got := slices.Concat(early, stream.Close())
	byID := func(a, b watch.Capture) int { return strings.Compare(a.ID, b.ID) }
	slices.SortFunc(want, byID)
	slices.SortFunc(got, byID)
	assert.Equal(t, want, got)
}
