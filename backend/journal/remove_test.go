package journal_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

func (r *rig) expire(age time.Duration, quota int) {
	require.NoError(r.tb, r.Journal.Expire(r.tb.Context(), r.source.Name, r.now.Add(-age), int64(quota), r.now))
	assert.Equal(r.tb, r.number("SELECT coalesce(sum(length(body)), 0) FROM pages"), r.number("SELECT bytes FROM journals"))
}

func TestEventsExpireByArrivalAndTheirCapturesStay(t *testing.T) {
	const week, roomy = 7 * 24 * time.Hour, 1 << 30
	r := newRig(t)
	r.deliver("ana", watchtest.Marathon(5, 50))
	r.now = r.now.Add(week - time.Hour)
	r.expire(week, roomy)
	require.NotZero(t, r.count("pages"))

	r.now = r.now.Add(2 * time.Hour)
	r.expire(week, roomy)
	assert.Equal(t, []int{0, 0, 0, 5}, []int{r.count("pages"), r.count("stays"), r.count("drops"), r.count("reports")})
}

func TestPastTheQuotaTheOldestGoButNotTheNewest(t *testing.T) {
	r := newRig(t)
	for i := range 10 {
		r.now = r.now.Add(time.Hour)
		r.deliver(fmt.Sprint("p", i), watchtest.Joined)
	}
	r.expire(24*time.Hour, r.number("SELECT bytes FROM journals")*45/100)
	assert.Equal(t, 4, r.number("SELECT count(*) FROM pages WHERE player >= 'p6'"))
	assert.Equal(t, 4, r.count("pages"))
	r.expire(24*time.Hour, 0)
	assert.Equal(t, 1, r.count("pages"))
}

func TestAPageKeepsTheCarryOfOneThatHasExpired(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", "0 joined s1; 110 held s1 timeout")
	r.now = r.now.Add(time.Hour)
	r.deliver("ana", "125 accepted s2")
	whole := r.reports()
	r.expire(time.Minute, 1<<30)

	r.deliver("ana", "1 token_issued other match=m2")
	assert.Equal(t, whole[0].Timeline, r.reports()[0].Timeline)
}

func TestAnErasedPlayerLeavesTheBatchesToo(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", watchtest.Cut)
	r.append(append(watchtest.Events(t, "ana", watchtest.Resume), watchtest.Events(t, "ben", drop)...)...)
	_, err := r.Erase(t.Context(), "eu", "ana")
	require.NoError(t, err)
	r.finish()
	require.Len(t, r.reports(), 1)
	assert.Equal(t, "ben", r.reports()[0].Player)
	assert.Zero(t, r.number("SELECT (SELECT count(*) FROM stays WHERE player = 'ana') + (SELECT count(*) FROM pages WHERE player = 'ana')"))
}

func TestClearingOneSourceLeavesTheOthers(t *testing.T) {
	r := newRig(t)
	for _, source := range []string{"us", "eu"} {
		r.use(source)
		r.deliver("ana", drop)
	}
	require.NoError(t, r.Journal.Clear(t.Context(), "eu"))
	sources, err := r.Journal.Sources(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"us"}, sources)
	assert.Equal(t, []int{0, 0, 0, 0}, []int{r.count("pages"), r.count("stays"), r.count("drops"), r.count("age_limits")})
}

func TestAPageOutlastsTheQuotaUntilItsDropIsStored(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", "0 joined s1")
	r.now = r.now.Add(time.Hour)
	r.deliver("ana", "30 held s1")
	r.expire(24*time.Hour, 0)
	r.finish()
	assert.Equal(t, "unknown:", r.verdicts())
	r.expire(24*time.Hour, 0)
	assert.Zero(t, r.count("pages"))
}

func TestADeletedCaptureStaysDeleted(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", drop)
	_, err := r.DeleteReports(t.Context(), []int64{int64(r.number("SELECT key FROM reports"))})
	require.NoError(t, err)

	r.deliver("ben", watchtest.Joined) // which changes the size of the match
	assert.Empty(t, r.verdicts())
	require.NoError(t, r.cutter().Rejudge(t.Context()))
	r.cut()
	assert.Empty(t, r.verdicts())
	links, err := r.Journal.Captures(t.Context(), "eu", "ana")
	require.NoError(t, err)
	assert.Empty(t, links)
}

func TestADeletedSourceKeepsNoBatchThatWasOnItsWay(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", drop)
	// A batch lands after the journal has been cleared, while the reports are being deleted.
	require.NoError(t, r.Store.Exec(t.Context(), `CREATE TRIGGER late AFTER DELETE ON reports
		BEGIN INSERT INTO batches (source, arrived_at, events) VALUES ('eu', 0, x''); END`))
	_, err := r.DeleteSource(t.Context(), "eu")
	require.NoError(t, err)
	assert.Zero(t, r.count("batches"))

	batch, err := journal.NewBatch(watchtest.Events(t, "ana", drop))
	require.NoError(t, err)
	assert.ErrorIs(t, r.Journal.Append(t.Context(), "eu", batch), reconnect.ErrNotFound)
}
