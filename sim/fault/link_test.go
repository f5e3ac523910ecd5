package fault_test

import (
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

type closes = []fault.Close[string]

func at(seconds float64) time.Time {
	return time.Unix(1000, 0).Add(time.Duration(seconds * float64(time.Second)))
}

// struck gives a link whose connection "old" met a fault at 0 s.
func struck(f fault.Fault) (*fault.Link[string], closes) {
	link := &fault.Link[string]{}
	link.Open("old")
	return link, link.Inject(at(0), f)
}

func bothEnds(conn string, when time.Time) closes {
	return closes{{Conn: conn, End: fault.Client, At: when}, {Conn: conn, End: fault.Server, At: when}}
}

func TestWhoSeesEachFault(t *testing.T) {
	both := bothEnds("old", at(0))
	for kind, want := range map[fault.Kind]closes{
		fault.Cut: both, fault.LoseReply: both, fault.CutDuringRestore: both,
		fault.HalfOpen: both[:1], fault.LateClose: both[:1],
		fault.Blackhole: nil, fault.Suspend: nil,
	} {
		link, got := struck(fault.Fault{Kind: kind})
		assert.Equal(t, want, got, kind)
		assert.Equal(t, at(2), link.UpAt(), kind)
		assert.Equal(t, want == nil, link.Carries("old"), kind)
		assert.Equal(t, kind == fault.Suspend, link.WakesAt().Equal(at(2)), kind)
	}
}

func TestAnOutageDelaysAStreamAndLosesDatagrams(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.Blackhole, For: 5 * time.Second})
	assert.Equal(t, at(5), link.Send(at(1), "old", fault.Server, fault.Other, nil).At)
	link.Datagrams = true
	assert.True(t, link.Send(at(1), "old", fault.Server, fault.Other, nil).Lost)
	assert.False(t, link.Send(at(5), "old", fault.Server, fault.Other, nil).Lost)
}

func TestRebindEndsOnlyTheServersSocketWithNoOutage(t *testing.T) {
	link, got := struck(fault.Fault{Kind: fault.Rebind})
	assert.Equal(t, bothEnds("old", at(0))[1:], got)
	assert.Equal(t, at(0), link.UpAt())
}

func TestLagKeepsAStreamInOrderAndEnds(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.Lag, For: time.Second, Delay: 100 * time.Millisecond, Jitter: 400 * time.Millisecond})
	random := rand.New(rand.NewPCG(1, 1))
	var last time.Time
	for sent := 0.0; sent < 1; sent += 0.125 {
		arrival := link.Send(at(sent), "old", fault.Client, fault.Other, random).At
		assert.WithinRange(t, arrival, at(sent+0.1), at(sent+0.5))
		assert.False(t, arrival.Before(last))
		last = arrival
	}
	assert.Equal(t, at(2), link.Send(at(2), "old", fault.Client, fault.Other, random).At)
}

func TestLoseReplyCutsAgainOnce(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.LoseReply})
	link.Open("second")
	want := fault.Verdict[string]{Lost: true, Closes: bothEnds("second", at(2)), Cause: fault.LoseReply}
	assert.Equal(t, want, link.Send(at(2), "second", fault.Client, fault.ResumeReply, nil))
	assert.Equal(t, at(3), link.UpAt())

	link.Open("third")
	assert.False(t, link.Send(at(3), "third", fault.Client, fault.ResumeReply, nil).Lost)
}

func TestCutDuringRestoreFallsBetweenReplyAndSynced(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.CutDuringRestore})
	link.Open("second")
	assert.False(t, link.Send(at(2), "second", fault.Server, fault.Synced, nil).Lost, "no reply yet")
	assert.False(t, link.Send(at(2), "second", fault.Client, fault.ResumeReply, nil).Lost)
	assert.Equal(t, bothEnds("second", at(2)), link.Send(at(2), "second", fault.Server, fault.Synced, nil).Closes)
}

func TestALateCloseFollowsTheResume(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.LateClose})
	link.Open("second")
	assert.Equal(t, bothEnds("old", at(3))[1:], link.Send(at(2), "second", fault.Client, fault.ResumeReply, nil).Closes)
}

func TestARefusalCallsOffTheSecondCut(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.LoseReply})
	link.Open("second")
	link.Send(at(2), "second", fault.Client, fault.Refusal, nil)
	assert.False(t, link.Send(at(9), "second", fault.Client, fault.ResumeReply, nil).Lost)
}

func TestAShortFaultDoesNotEndALongOne(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.Blackhole, For: time.Minute})
	link.Inject(at(1), fault.Fault{Kind: fault.Cut})
	assert.Equal(t, at(60), link.UpAt())
}

func TestValidateNamesTheCause(t *testing.T) {
	for want, f := range map[string]fault.Fault{
		"choose from cut, half_open": {Kind: fault.Kick},
		"from 0 to 1 h":              {Kind: fault.Cut, For: -1},
		"from 0 to 1 min":            {Kind: fault.Lag, Jitter: time.Hour},
		"only lag":                   {Kind: fault.Cut, Delay: 1},
	} {
		err := f.Validate(fault.StreamKinds())
		require.ErrorIs(t, err, reconnect.ErrInvalid)
		require.ErrorContains(t, err, want)
	}
	for _, kind := range fault.Kinds() {
		require.NoError(t, fault.Fault{Kind: kind}.Validate(fault.Kinds()))
		assert.NotEmpty(t, kind.Description(), kind)
	}
}
