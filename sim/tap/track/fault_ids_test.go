package track_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

func (s *script) injectAs(id, player string, kind fault.Kind, length time.Duration) {
	s.t.Helper()
	require.NoError(s.t, s.Inject(s.now, player, fault.Fault{ID: id, Kind: kind, For: length}))
}

func TestASlowNetworkIsBlamedOnlyForADropThatNothingElseExplains(t *testing.T) {
	for name, row := range map[string]struct {
		then func(*script, *conn)
		want []string
	}{
		"the client gives up": {func(s *script, c *conn) {
			fate := c.client(bye)
			s.wait(fate.Until.Sub(s.now))
		}, []string{"lag"}},
		"a cut":        {func(s *script, _ *conn) { s.injectAs("cut", "ana", fault.Cut, second) }, []string{"cut"}},
		"a later drop": {func(s *script, c *conn) { s.wait(time.Minute); c.client(bye) }, nil},
	} {
		t.Run(name, func(t *testing.T) {
			s, c := withAna(t)
			s.injectAs("lag", "ana", fault.Lag, 10*second)
			s.wait(second)
			row.then(s, c)
			require.Equal(t, reconnect.Dropped, s.events[1].Step)
			assert.Equal(t, row.want, activity.FaultIDs(s.events))
		})
	}
}

func TestAFaultOnAPlayerWhoIsAwayRidesOnTheServersNextStep(t *testing.T) {
	s, _ := withAna(t)
	s.cutAndWait("ana")
	s.injectAs("a", "ana", fault.Cut, second)
	s.wait(10 * second)
	assert.True(t, s.Progress(s.now, "ana", "a").MayDrop)

	attempt := s.Align(s.now, reconnect.Event{At: s.now, Step: reconnect.Attempted, Player: "ana"})
	assert.Equal(t, []string{"a"}, attempt.FaultIDs)
	assert.False(t, s.Progress(s.now, "ana", "a").MayDrop)
}

func TestAUDPSilenceIsUndecidedUntilTrafficFlowsOrFailsTo(t *testing.T) {
	for _, recovers := range []bool{true, false} {
		s, c := withFirst(t, plain)
		s.injectAs("a", first, fault.Blackhole, second)
		s.during(4*second, c.sends)
		assert.True(t, s.Progress(s.now, first, "a").MayDrop)
		if recovers {
			s.during(5*second, c.plays)
			assert.Empty(t, activity.FaultIDs(s.events))
		} else {
			s.during(5*second, c.sends)
			assert.Equal(t, []string{"a"}, activity.FaultIDs(s.events))
		}
		assert.False(t, s.Progress(s.now, first, "a").MayDrop)
	}
}
