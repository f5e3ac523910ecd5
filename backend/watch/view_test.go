package watch_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
	"github.com/rejoin-console/rejoin/backend/watch"
)

func (c *console) ana(t *testing.T) reconnect.Player {
	t.Helper()
	player, known := c.Player("ana")
	require.True(t, known)
	return player
}

func TestAPlayerThroughADrop(t *testing.T) {
	c := newConsole()
	c.play(t, halfOpen)
	ana := c.ana(t)
	assert.Equal(t, reconnect.Away, ana.Status)
	assert.True(t, ana.Sessions[0].Ghost)

	c.play(t, "68 held s1 timeout")
	ana = c.ana(t)
	assert.Equal(t, timelinetest.At(98), ana.GraceEndsAt)
	assert.False(t, ana.Sessions[0].Ghost)

	c.play(t, "70 refused x bad_signature token=z; 72 accepted s2 token=b")
	ana = c.ana(t)
	assert.Equal(t, reconnect.Connected, ana.Status)
	assert.Zero(t, ana.GraceEndsAt)
	require.Len(t, ana.Sessions, 2)
	assert.Equal(t, "b", ana.Sessions[1].Token.Fingerprint)
	assert.Len(t, ana.Steps, 6)

	c.play(t, "80 closed s2 left")
	assert.Equal(t, reconnect.Gone, c.ana(t).Status)
}

func TestASecondJoinIsADuplicateUntilTheFirstSessionEnds(t *testing.T) {
	c := newConsole()
	c.play(t, "0 joined s1; 60 joined s2")
	c.wait(5)
	ana := c.ana(t)
	assert.True(t, ana.Duplicate)
	assert.Equal(t, timelinetest.At(60), ana.DuplicateSince)
	assert.Equal(t, reconnect.Millis(5000), ana.Sessions[0].Overlap)

	c.play(t, "90 closed s1 timeout")
	ana = c.ana(t)
	assert.False(t, ana.Duplicate)
	assert.Equal(t, reconnect.Connected, ana.Status)
	assert.Equal(t, reconnect.Millis(30_000), ana.Sessions[0].Overlap)
}

func TestASilentSenderLeavesNoGhost(t *testing.T) {
	c := newConsole()
	c.deliver(events(t, "rejoined", "0 joined s1; 60 joined s2")...)
	c.deliver(events(t, "held", cut)...)
	c.deliver(events(t, "stalled", joined+"60 dropped s1")...)
	require.Equal(t, watch.Counts{Connected: 1, Away: 2, Duplicates: 1}, c.Players(watch.Query{}).Counts)

	c.wait(121)
	page := c.Players(watch.Query{})
	assert.Equal(t, watch.Counts{Connected: 2, Gone: 1}, page.Counts)
	for _, player := range page.Items {
		assert.False(t, player.Sessions[0].Ghost, player.ID)
	}
	assert.Equal(t, "unknown: | started_over:", c.verdicts())
}

func TestQueries(t *testing.T) {
	c := newConsole()
	c.deliver(events(t, "dee", "0 joined s1 match=m2; 9 joined s2 match=m2")...)
	c.deliver(events(t, "cy", "0 joined s1 match=m2 platform=iOS")...)
	c.deliver(events(t, "ben", "0 joined s1 platform=iOS; 5 held s1")...)
	c.deliver(events(t, "ana", "1 joined s1")...)

	for _, q := range []struct {
		query watch.Query
		want  []string
		total int
	}{
		{watch.Query{}, []string{"dee", "ana", "ben", "cy"}, 4},
		{watch.Query{Offset: 1, Limit: 2}, []string{"ana", "ben"}, 4},
		{watch.Query{Offset: 9}, nil, 4},
		{watch.Query{Text: "M2 ios"}, []string{"cy"}, 1},
		{watch.Query{Match: "m1", Status: reconnect.Away}, []string{"ben"}, 1},
		{watch.Query{Duplicate: true}, []string{"dee"}, 1},
	} {
		page := c.Players(q.query)
		var ids []string
		for _, player := range page.Items {
			ids = append(ids, player.ID)
		}
		assert.Equal(t, q.want, ids, q.query)
		assert.Equal(t, q.total, page.Total, q.query)
		assert.Equal(t, watch.Counts{Connected: 3, Away: 1, Duplicates: 1}, page.Counts)
	}
	assert.Equal(t, []watch.Match{
		{ID: "m1", StartedAt: timelinetest.At(0), Counts: watch.Counts{Connected: 1, Away: 1}},
		{ID: "m2", StartedAt: timelinetest.At(0), Counts: watch.Counts{Connected: 2, Duplicates: 1}},
	}, c.Matches())
}
