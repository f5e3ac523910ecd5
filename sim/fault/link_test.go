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
	assert.Equal(t, at(5), link.Send(at(1), "old", fault.Message{To: fault.Server}, nil).At)
	link.Datagrams = true
	assert.True(t, link.Send(at(1), "old", fault.Message{To: fault.Server}, nil).Lost)
	assert.False(t, link.Send(at(5), "old", fault.Message{To: fault.Server}, nil).Lost)
}

func TestRebindEndsOnlyTheServersSocketWithNoOutage(t *testing.T) {
	link, got := struck(fault.Fault{Kind: fault.Rebind})
	assert.Equal(t, bothEnds("old", at(0))[1:], got)
	assert.Zero(t, link.Dial(at(0)))
}

func TestLagKeepsAStreamInOrderAndEnds(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.Lag, For: time.Second, Delay: 100 * time.Millisecond, Jitter: 400 * time.Millisecond})
	random := rand.New(rand.NewPCG(1, 1))
	var last time.Time
	for sent := 0.0; sent < 1; sent += 0.125 {
		arrival := link.Send(at(sent), "old", fault.Message{To: fault.Client}, random).At
		assert.WithinRange(t, arrival, at(sent+0.1), at(sent+0.5))
		assert.False(t, arrival.Before(last))
		last = arrival
	}
	assert.Equal(t, at(2), link.Send(at(2), "old", fault.Message{To: fault.Client}, random).At)
}

func TestLoseReplyCutsAgainOnce(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.LoseReply})
	link.Open("second")
	want := fault.Verdict[string]{Lost: true, Closes: bothEnds("second", at(2)), Cause: fault.LoseReply}
	assert.Equal(t, want, link.Send(at(2), "second", fault.Message{To: fault.Client, Hint: fault.ResumeReply}, nil))
	assert.Equal(t, at(3), link.UpAt())

	link.Open("third")
	assert.False(t, link.Send(at(3), "third", fault.Message{To: fault.Client, Hint: fault.ResumeReply}, nil).Lost)
}

func TestCutDuringRestoreFallsBetweenReplyAndSynced(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.CutDuringRestore})
	link.Open("second")
	assert.False(t, link.Send(at(2), "second", fault.Message{To: fault.Server, Hint: fault.Synced}, nil).Lost, "no reply yet")
	assert.False(t, link.Send(at(2), "second", fault.Message{To: fault.Client, Hint: fault.ResumeReply}, nil).Lost)
	assert.Equal(t, bothEnds("second", at(2)), link.Send(at(2), "second", fault.Message{To: fault.Server, Hint: fault.Synced}, nil).Closes)
}

func TestALateCloseFollowsTheResume(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.LateClose})
	link.Open("second")
	assert.Equal(t, bothEnds("old", at(3))[1:], link.Send(at(2), "second", fault.Message{To: fault.Client, Hint: fault.ResumeReply}, nil).Closes)
}

func TestARefusalCallsOffTheSecondCut(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.LoseReply})
	link.Open("second")
	link.Send(at(2), "second", fault.Message{To: fault.Client, Hint: fault.Refusal}, nil)
	assert.False(t, link.Send(at(9), "second", fault.Message{To: fault.Client, Hint: fault.ResumeReply}, nil).Lost)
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
		"only loss":                  {Kind: fault.Cut, Percent: 1},
		"only throttle":              {Kind: fault.Tunnel, Kbps: 1},
		"only one_way":               {Kind: fault.Lag, Direction: fault.Up},
		"from 1 to 100,":             {Kind: fault.Loss, Percent: 101},
		"kbps must be":               {Kind: fault.Throttle, Kbps: -1},
		"up or down":                 {Kind: fault.OneWay, Direction: "left"},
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

func TestARetryFailsAtOnceUnlessTheNetworkIsSilent(t *testing.T) {
	refused, hangs := fault.Admission{Refused: true}, fault.Admission{HangsUntil: at(3)}
	for kind, want := range map[fault.Kind]fault.Admission{
		fault.Cut: refused, fault.HalfOpen: refused, fault.LoseReply: refused, fault.CutDuringRestore: refused,
		fault.LateClose: refused, fault.WifiToCellular: refused,
		fault.Blackhole: hangs, fault.Suspend: hangs, fault.OneWay: hangs, fault.Tunnel: hangs,
		fault.Lag: {}, fault.Loss: {}, fault.Throttle: {}, fault.WeakSignal: {},
	} {
		link, _ := struck(fault.Fault{Kind: kind, For: 3 * time.Second})
		assert.Equal(t, want, link.Dial(at(1)), kind)
		assert.Zero(t, link.Dial(at(3)), kind)
	}
}

func TestOneWayLeavesTheOtherDirectionAlone(t *testing.T) {
	for direction, ends := range map[fault.Direction][2]fault.End{
		fault.Up: {fault.Server, fault.Client}, fault.Down: {fault.Client, fault.Server},
	} {
		blocked, open := fault.Message{To: ends[0]}, fault.Message{To: ends[1]}
		link, _ := struck(fault.Fault{Kind: fault.OneWay, Direction: direction})
		assert.Equal(t, at(2), link.Send(at(1), "old", blocked, nil).At)
		assert.Equal(t, at(1), link.Send(at(1), "old", open, nil).At)
		link.Datagrams = true
		assert.True(t, link.Send(at(1), "old", blocked, nil).Lost)
		assert.False(t, link.Send(at(1), "old", open, nil).Lost)
	}
}

func TestLossTakesItsShareOfDatagramsAndOnlyDelaysAStream(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for _, datagrams := range []bool{true, false} {
		link, _ := struck(fault.Fault{Kind: fault.Loss, For: time.Hour, Percent: 25})
		link.Datagrams = datagrams
		lost, late := 0, 0
		for second := range 1000 {
			sent := at(3 * float64(second))
			switch verdict := link.Send(sent, "old", fault.Message{}, random); {
			case verdict.Lost:
				lost++
			case verdict.At.After(sent):
				late++
			}
		}
		if !datagrams {
			lost, late = late, lost
		}
		assert.InDelta(t, 250, lost, 50)
		assert.Zero(t, late)
	}
}

func TestTotalLossHoldsAStreamOnlyUntilItEnds(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.Loss, For: time.Minute, Percent: 100})
	assert.Equal(t, at(60), link.Send(at(1), "old", fault.Message{}, rand.New(rand.NewPCG(1, 1))).At)
}

func TestAThrottleQueuesEachDirectionAndDropsDatagramsThatWouldWaitLong(t *testing.T) {
	link, _ := struck(fault.Fault{Kind: fault.Throttle, For: 3 * time.Second, Kbps: 8})
	down, up := fault.Message{To: fault.Client, Size: 1000}, fault.Message{To: fault.Server, Size: 500}
	assert.Equal(t, at(1), link.Send(at(0), "old", down, nil).At)
	assert.Equal(t, at(2), link.Send(at(0), "old", down, nil).At)
	assert.Equal(t, at(0.5), link.Send(at(0), "old", up, nil).At)
	link.Datagrams = true
	assert.True(t, link.Send(at(0), "old", down, nil).Lost)
	assert.Equal(t, at(3), link.Send(at(2.5), "old", down, nil).At, "the queue empties when the fault ends")
	assert.Equal(t, at(4), link.Send(at(4), "old", down, nil).At)
	assert.True(t, link.Healthy(at(4)))
}

func TestAMoveToCellularRebindsDatagramsAndHalfOpensAStream(t *testing.T) {
	for datagrams, told := range map[bool]fault.End{true: fault.Server, false: fault.Client} {
		link := &fault.Link[string]{Datagrams: datagrams}
		link.Open("old")
		got := link.Inject(at(0), fault.Fault{Kind: fault.WifiToCellular})
		assert.Equal(t, closes{{Conn: "old", End: told, At: at(0)}}, got)
		link.Open("new")
		arrival := link.Send(at(2), "new", fault.Message{}, rand.New(rand.NewPCG(1, 1))).At
		assert.WithinRange(t, arrival, at(2.04), at(2.08))
	}
}
