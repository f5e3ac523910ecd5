package reporter_test

import (
	"context"
	"math"
	"net/http"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/kit/reporter"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
)

func TestEventsAndPolicy(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	rejoin := reporter.New(reporter.Config{
		URL: c.URL, Key: c.As(settings.Server, "eu").Key, Source: "eu", Defaults: reporter.Terms{Grace: time.Minute},
		Warn: func(string) {},
	})
	assert.Equal(t, time.Minute, rejoin.Terms(nil).Grace)

	const secret = "s3cret<token>"
	start := time.Now().Add(-time.Minute)
	for i, event := range []reporter.Event{
		{Step: "joined", Session: "s1", Token: secret},
		{Step: "held", Session: "s1", Reason: "timeout", Grace: reporter.Forever, State: map[string]any{"score": 3, "token": secret}},
		{Step: "accepted", Session: "s2"},
		{Step: "restored", Session: "s2", State: map[string]int{"score": 2}, LiveState: map[string]int{"score": 3}},
		{Step: "no such step"},
		{Step: "changed", State: func() {}},
	} {
		event.At, event.Player = start.Add(time.Duration(i)*time.Second), "ana"
		rejoin.Record(event)
	}
	require.NoError(t, rejoin.Flush(t.Context()))
	assert.Equal(t, 2, rejoin.Discarded())
	drop := c.Await("player:ana finding:state_mismatch")
	assert.Contains(t, string(drop.Timeline[1].State), "token:"+reconnect.Fingerprint(secret))
	assert.Equal(t, reconnect.Forever, drop.Timeline[1].Grace)

	go rejoin.FollowPolicy(t.Context())
	consoletest.Call[any](c.Client, "PATCH /sources/eu/policy",
		`{"grace_ms": 45000, "overrides": [{"when": {"connection": "cellular"}, "grace_ms": 90000}]}`)
	consoletest.Until(t, "the policy has come", func() bool { return rejoin.Terms(nil).Grace == 45*time.Second })
	assert.Equal(t, 90*time.Second, rejoin.Terms(map[string]any{"connection": "Cellular"}).Grace)
	require.NoError(t, rejoin.Close(t.Context()))
}

func TestANumberThatIsNotFiniteCostsOnlyItself(t *testing.T) {
	t.Parallel()
	c := consoletest.Start(t)
	rejoin := reporter.New(reporter.Config{URL: c.URL, Key: c.As(settings.Server, "eu").Key, Source: "eu", Warn: func(string) {}})
	type body struct{ At [2]float32 }
	type hero struct {
		body
		Speeds map[string][]float64 `json:"speeds"`
		Target *hero                `json:"target,omitempty"`
		Self   *hero                `json:"-"`
	}
	ana := &hero{body: body{[2]float32{1, float32(math.NaN())}}, Speeds: map[string][]float64{"x": {math.Inf(-1), 2}}}
	ana.Self = ana
	rejoin.Record(reporter.Event{Step: "held", Player: "ana", Session: "s1", State: ana})
	rejoin.Record(reporter.Event{Step: "accepted", Player: "ana", Session: "s2"})
	assert.True(t, math.IsInf(ana.Speeds["x"][0], -1) && math.IsNaN(float64(ana.At[1])), "the game's state is untouched")

	ana.Target = ana
	rejoin.Record(reporter.Event{Step: "restored", Player: "ana", Session: "s2", State: ana})
	require.NoError(t, rejoin.Close(t.Context()))
	assert.Equal(t, 1, rejoin.Discarded(), "a cycle cannot be written")
	assert.JSONEq(t, `{"At": [1, null], "speeds": {"x": [null, 2]}}`, string(c.Await("player:ana").Timeline[0].State))
}

func TestOnlyTheConsolesAnswerIsAnAcknowledgement(t *testing.T) {
	t.Parallel()
	portal := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write([]byte("Sign in")) }))
	defer portal.Close()
	ctx, warned := context.WithCancel(t.Context())
	rejoin := reporter.New(reporter.Config{URL: portal.URL, Source: "eu", Warn: func(string) { warned() }})
	rejoin.Record(reporter.Event{Step: "joined", Player: "ana"})
	assert.ErrorContains(t, rejoin.Close(ctx), "1 events were not sent")
}
