package journal_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch/watchtest"
)

const drop = watchtest.Cut + watchtest.Resume

func (r *rig) setAside() journal.SetAside {
	aside, err := r.Journal.SetAside(r.tb.Context(), r.source.Name)
	require.NoError(r.tb, err)
	return aside
}

func (r *rig) damage(table, column, condition string) {
	require.NoError(r.tb, r.Store.Exec(r.tb.Context(),
		fmt.Sprintf("UPDATE %s SET %s = CAST(substr(%[2]s, 1, 20) || 'damage' AS BLOB) WHERE %s", table, column, condition)))
}

func TestADamagedBatchIsSetAsideAndTheRestCounts(t *testing.T) {
	r := newRig(t)
	r.append(watchtest.Events(t, "ana", drop)...)
	r.damage("batches", "events", "true")
	r.deliver("ben", drop)
	assert.Equal(t, "resumed:", r.verdicts())
	assert.Equal(t, 1, r.setAside().Parts)
	assert.Contains(t, r.setAside().Cause, "damaged")
	assert.Zero(t, r.count("batches"))
}

func TestADamagedPageIsSetAsideAndItsNewEventsCount(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", "60 joined s1")
	r.deliver("ben", drop)
	r.damage("pages", "body", "true")
	r.deliver("ana", "70 held s1; 72 accepted s2; 72 synced s2")
	assert.Equal(t, "resumed: | resumed:", r.verdicts())
	assert.Equal(t, 1, r.setAside().Parts)

	for _, player := range []string{"ana", "ben"} {
		_, err := r.Erase(t.Context(), "", player)
		require.NoError(t, err)
	}
	for _, table := range []string{"pages", "stays", "drops", "set_aside", "reports"} {
		assert.Zero(t, r.count(table), table)
	}
}

func TestAPanicSetsOnePageAsideAndIsNotMetAgain(t *testing.T) {
	r := newRig(t)
	r.source.Terms = func(_ time.Time, player reconnect.Attributes) reconnect.Terms {
		if player["poison"] != nil {
			panic("a bug in Rejoin")
		}
		return reconnect.Terms{}
	}
	r.append(watchtest.Events(t, "ana", "0 joined s1; 60 held s1 poison=yes; 62 accepted s2; 600 joined s3 match=m2; 610 held s3 match=m2; 612 accepted s4 match=m2")...)
	r.deliver("ben", drop)
	r.restart()
	r.finish()
	assert.Equal(t, "resumed: | resumed:", r.verdicts())
	assert.Equal(t, 1, r.setAside().Parts)
	assert.Contains(t, r.setAside().Cause, "a bug in Rejoin")
}

func TestAMinuteTooLargeToReadIsSetAside(t *testing.T) {
	r := newRig(t)
	flood := watchtest.Events(t, "ana", strings.Repeat("1 changed s1;", 65))
	for i := range flood {
		flood[i].At, flood[i].What = flood[i].At.Add(time.Duration(i)), strings.Repeat("x", 1<<20)
	}
	r.append(flood...)
	r.append(watchtest.Events(t, "ana", "70 held s1; 72 accepted s2")...)
	r.finish()
	assert.Equal(t, "resumed:", r.verdicts())
	assert.Contains(t, r.setAside().Cause, "64 MiB")
}

func TestACaptureThatTheInboxRefusesHoldsUpNoOther(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", watchtest.Cut)
	r.finish()
	require.NoError(t, r.Store.Exec(t.Context(), "UPDATE reports SET kind = 'filed'")) // as an edited export can
	r.append(watchtest.Events(t, "ana", watchtest.Resume)...)
	assert.Zero(t, r.deliver("ben", drop).NextDue)
	assert.Equal(t, 1, r.capturesOf("ben"))
	assert.Contains(t, r.setAside().Cause, "belongs to another report")
}

func TestADropWhosePageIsDamagedWhileItWaitsIsToldOf(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", watchtest.Cut)
	r.damage("pages", "body", "true")
	r.finish()
	assert.Contains(t, r.setAside().Cause, "damaged")
}

func TestDamagedAgeLimitsStopNothing(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", drop)
	require.NoError(t, r.Store.Exec(t.Context(), "UPDATE age_limits SET limits = 'damage'"))
	r.deliver("ben", watchtest.Joined)
	assert.Equal(t, 2, r.reports()[0].MatchSize)
}

func TestAPanicWhileStampingIsNotMetAgain(t *testing.T) {
	r := newRig(t)
	r.limits.Chunk = 1 << 60 // stamping overflows it
	r.deliver("ana", drop)
	assert.Contains(t, r.setAside().Cause, "panicked")
	assert.Zero(t, r.count("stale_spans"))

	r.limits = journal.DefaultLimits
	r.finish()
	assert.Equal(t, "resumed:", r.verdicts())
}

func TestNothingOfAPageThatWasSetAsideOutlastsRetention(t *testing.T) {
	r := newRig(t)
	r.deliver("ana", drop)
	r.damage("pages", "body", "minute = (SELECT max(minute) FROM pages)")
	r.deliver("ana", "70 token_issued s9")
	r.finish()
	later := r.now.Add(time.Hour)
	require.NoError(t, r.Journal.Expire(t.Context(), "eu", later, 1<<30, later))
	assert.Equal(t, []int{0, 0, 0}, []int{r.count("set_aside"), r.count("stays"), r.count("drops")})
}

func TestErasingReachesASourceThatHasOnlyPartsSetAside(t *testing.T) {
	r := newRig(t)
	r.append(watchtest.Events(t, "ana", drop)...)
	r.damage("batches", "events", "true")
	r.cut()
	_, err := r.Erase(t.Context(), "", "ana")
	require.NoError(t, err)
	assert.Zero(t, r.number("SELECT length(body) FROM set_aside"))
}
