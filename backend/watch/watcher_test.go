package watch_test

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
	"github.com/rejoin-console/rejoin/backend/watch"
)

func TestMain(m *testing.M) { timelinetest.Seeded(m) }

const (
	joined   = "0 joined s1 token=a;"
	cut      = joined + "60 dropped s1; 60 detected s1; 60 held s1 connection_lost;"
	halfOpen = joined + "60 dropped s1; 60 detected s1;"
	resume   = "62 attempted s2 token=a; 62 accepted s2 token=b; 62.1 synced s2;"
)

// console is a Watcher with the store that it keeps up to date.
type console struct {
	*watch.Watcher
	stored map[string]reconnect.Report
	now    float64
}

func newConsole() *console {
	c := &console{Watcher: watch.New(watch.Options{Source: "test"}), stored: map[string]reconnect.Report{}}
	c.SetPolicy(timelinetest.At(0), reconnect.DefaultPolicy())
	c.wait(0)
	return c
}

func events(tb testing.TB, player, script string) []reconnect.Event {
	tb.Helper()
	events := timelinetest.Events(tb, script)
	for i := range events {
		events[i].Player, events[i].Match = player, cmp.Or(events[i].Match, "m1")
	}
	return events
}

// play delivers a script as ana's events, one by one, each at its own time.
func (c *console) play(tb testing.TB, script string) {
	tb.Helper()
	for _, event := range events(tb, "ana", script) {
		c.wait(max(event.At.Sub(timelinetest.At(c.now)).Seconds(), 0))
		c.deliver(event)
	}
}

func (c *console) deliver(events ...reconnect.Event) watch.Changes {
	c.Observe(events...)
	changes := c.Drain()
	for _, id := range changes.Retracted {
		delete(c.stored, id)
	}
	for _, report := range changes.Captures {
		c.stored[report.ID] = report
	}
	return changes
}

func (c *console) wait(seconds float64) {
	for end := c.now + seconds; ; {
		c.now = min(c.now+10, end)
		c.Advance(timelinetest.At(c.now))
		c.deliver()
		if c.now == end {
			return
		}
	}
}

func (c *console) reports() []reconnect.Report {
	return slices.SortedFunc(maps.Values(c.stored), func(a, b reconnect.Report) int {
		return cmp.Or(a.At.Compare(b.At), strings.Compare(a.Player, b.Player), strings.Compare(a.ID, b.ID))
	})
}

// verdicts spells the stored reports as "outcome: finding finding | outcome:".
func (c *console) verdicts() string {
	var all []string
	for _, report := range c.reports() {
		text := string(report.Outcome) + ":"
		for _, finding := range report.Findings {
			text += " " + string(finding.Name)
		}
		all = append(all, text)
	}
	return strings.Join(all, " | ")
}
