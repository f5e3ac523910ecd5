package edge_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/server"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// withBots has ana and ben playing under the default policy.
func withBots(t *testing.T) *stage {
	t.Helper()
	s := newStage(t, server.Config{})
	s.policy = reconnect.DefaultPolicy()
	s.AddDevice(wire.Caller{Player: "ana"})
	s.AddDevice(wire.Caller{Player: "ben"})
	s.wait(time.Second)
	return s
}

func (s *stage) injectAs(id string, kind fault.Kind, length time.Duration) {
	require.NoError(s.t, s.Inject("ana", fault.Fault{ID: id, Kind: kind, For: length}))
}

// reports gives the fault IDs on each of a player's reports, once all has settled.
func (s *stage) reports(player string) (ids []string) {
	s.wait(2 * time.Minute)
	captures := watch.Source{Name: "sim"}.Captures(s.events)
	slices.SortStableFunc(captures, func(a, b watch.Capture) int { return a.At.Compare(b.At) })
	for _, capture := range captures {
		if capture.Player == player {
			ids = append(ids, strings.Join(activity.FaultIDs(capture.Timeline), "+"))
		}
	}
	return ids
}

func TestEveryDropOfAFaultCarriesItsID(t *testing.T) {
	for _, kind := range fault.SimulatedKinds() {
		t.Run(string(kind), func(t *testing.T) {
			s := withBots(t)
			f := fault.Fault{ID: "a", Kind: kind, For: 20 * time.Second}
			switch kind {
			case fault.Lag:
				f.Delay = 15 * time.Second
			case fault.Loss:
				f.Percent = 100
			}
			require.NoError(t, s.Inject("ana", f))
			reports := s.reports("ana")
			if kind != fault.WeakSignal && kind != fault.Throttle { // the pings still get through
				require.NotEmpty(t, reports)
			}
			for _, ids := range reports {
				assert.Equal(t, "a", ids)
			}
			assert.Equal(t, kind == fault.Crash, slices.Equal(s.reports("ben"), []string{"a"}))
			assert.Zero(t, s.Progress("ana", "a"))
		})
	}
}

func TestTwoFaultsShareOnlyADropThatTheyWereBothPartOf(t *testing.T) {
	const second = time.Second
	for name, row := range map[string]struct {
		first           fault.Kind
		length, between time.Duration
		then            fault.Kind
		want            []string
	}{
		"a double click":            {fault.Cut, 2 * second, 0, fault.Cut, []string{"a+b"}},
		"a cut while away":          {fault.Cut, 20 * second, 5 * second, fault.Cut, []string{"a+b"}},
		"a kick while away":         {fault.Cut, 20 * second, 5 * second, fault.Kick, []string{"a+b"}},
		"a cut in a silence":        {fault.Blackhole, 3 * second, second, fault.Cut, []string{"a+b"}},
		"a cut after the return":    {fault.Cut, second, 10 * second, fault.Cut, []string{"a", "b"}},
		"a cut during harmless lag": {fault.Lag, 20 * second, 5 * second, fault.Cut, []string{"b"}},
		"a cut just after silence":  {fault.Blackhole, second, 2 * second, fault.Cut, []string{"b"}},
	} {
		t.Run(name, func(t *testing.T) {
			s := withBots(t)
			s.injectAs("a", row.first, row.length)
			s.wait(row.between)
			s.injectAs("b", row.then, 2*second)
			assert.Equal(t, row.want, s.reports("ana"))
		})
	}
}

func TestAShortFaultInALongOneWaitsForItsEnd(t *testing.T) {
	s := withBots(t)
	s.injectAs("long", fault.Cut, 50*time.Second)
	s.wait(time.Second)
	s.injectAs("short", fault.Cut, time.Second)
	s.wait(20 * time.Second)
	assert.Equal(t, fault.Progress{MayDrop: true, MayReturn: true}, s.Progress("ana", "short"))
	s.wait(20 * time.Second)
	assert.Equal(t, fault.Progress{MayReturn: true}, s.Progress("ana", "short"))
	assert.Equal(t, s.Now().Add(9*time.Second), s.Progress("ana", "long").EndsAt)
}

func TestACancelledFaultLetsThePlayerBack(t *testing.T) {
	for kind, answer := range map[fault.Kind]reconnect.Step{
		fault.Cut: reconnect.Accepted, fault.Suspend: reconnect.Accepted, fault.Crash: reconnect.Refused,
	} {
		s := withBots(t)
		s.injectAs("a", kind, time.Hour)
		s.wait(15 * time.Second)
		assert.Empty(t, s.Cancel("ana", "another"))
		assert.Empty(t, s.all(answer), kind)
		assert.Equal(t, []string{"a"}, s.Cancel("ana", "a"))
		s.wait(10 * time.Second)
		assert.NotEmpty(t, s.all(answer), kind)
		assert.Empty(t, s.Cancel("ana", "a"))
	}
}
