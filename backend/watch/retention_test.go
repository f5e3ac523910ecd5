package watch_test

import (
	"bytes"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
	"github.com/rejoin-console/rejoin/backend/watch"
)

// marathon is a player who drops every 100 s.
func marathon(drops int) string {
	script := "0 joined s0 token=t0 platform=ios;"
	for i := range drops {
		at, next := 100*(i+1), i+1
		script += fmt.Sprintf("%d token_issued s%d token=r%d; %d dropped s%d; %d held s%d connection_lost;", at-40, i, i, at, i, at, i)
		script += fmt.Sprintf("%d accepted s%d token=t%d; %d.1 synced s%d;", at+2, next, next, at+2, next)
	}
	return script
}

func TestTrimmingChangesNoReport(t *testing.T) {
	stream := events(t, "ana", marathon(40))
	untrimmed := newConsole()
	untrimmed.deliver(stream...)

	for _, budget := range []int{1 << 20, 4000} {
		c := newConsole()
		c.SetBudget(budget)
		c.play(t, marathon(40))
		assert.Less(t, c.Weight(), untrimmed.Weight()/4)
		assert.Empty(t, c.deliver(stream...), "a repeat of what was let go")
		assert.Equal(t, untrimmed.reports(), c.reports())
	}
}

func TestWhoIsForgotten(t *testing.T) {
	c := newConsole()
	c.deliver(events(t, "playing", joined)...)
	c.deliver(events(t, "left", joined+"60 closed s1 left")...)
	c.deliver(events(t, "lost", cut)...)
	c.wait(20 * 60)
	assert.Equal(t, watch.Counts{Connected: 1}, c.Players(watch.Query{}).Counts)

	c.wait(12 * 3600)
	assert.Zero(t, c.Size())
	assert.Zero(t, c.Weight())
	assert.Empty(t, c.Matches())
	assert.Equal(t, "unknown:", c.verdicts())
}

func TestPastTheLimitTheLongestSilentGo(t *testing.T) {
	c := newConsole()
	c.SetBudget(20_000)
	for i := range 200 {
		c.deliver(events(t, fmt.Sprint(i), joined)...)
		c.wait(1)
		require.LessOrEqual(t, c.Weight(), 31_000)
	}
	_, first := c.Player("0")
	_, last := c.Player("199")
	assert.Equal(t, []bool{false, true}, []bool{first, last})
}

func TestAFloodOfChangesMakesNoFalseFinding(t *testing.T) {
	var script strings.Builder
	script.WriteString(joined + `60 held s1 state={"score":0};`)
	for i := range 5000 {
		fmt.Fprintf(&script, "61.%04d changed s1 score=%d;", i, i)
	}
	c := newConsole()
	c.deliver(events(t, "ana", script.String()+`62 accepted s2; 62 restored s2 state={"score":4999}`)...)
	assert.Equal(t, "resumed:", c.verdicts())
}

func (c *console) restart(t *testing.T, downtime float64) *console {
	t.Helper()
	var saved bytes.Buffer
	require.NoError(t, c.Save(&saved))
	next := &console{Watcher: watch.New(watch.Options{Source: "test"}), stored: c.stored, now: c.now + downtime}
	next.SetPolicy(timelinetest.At(0), reconnect.DefaultPolicy())
	require.NoError(t, next.Load(&saved))
	next.wait(0)
	return next
}

func TestARestartAtAnyPointChangesNoReport(t *testing.T) {
	for _, s := range stories() {
		stream := events(t, "ana", s.script)
		unbroken := newConsole()
		unbroken.deliver(stream...)
		unbroken.wait(150)
		for i := 1; i < len(stream); i++ {
			c := newConsole()
			c.deliver(stream[:i]...)
			c = c.restart(t, 86_400)
			c.deliver(stream[i-1:]...)
			c.wait(150)
			require.Equal(t, unbroken.reports(), c.reports(), "%s, after %d events", s.name, i)
		}
	}
}

func TestARestartRevivesNoGhost(t *testing.T) {
	c := newConsole()
	c.play(t, "0 joined s1; 60 joined s2")
	c.wait(130)
	assert.False(t, c.restart(t, 1).ana(t).Duplicate)
}
