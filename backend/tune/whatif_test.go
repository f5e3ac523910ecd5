package tune_test

import (
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
)

type counts struct {
	drops, returned, saved int
	idle                   millis
}

func countsOf(p tune.Projection) counts { return counts{p.Drops, p.Returned, p.Saved, p.IdleSlot} }

// bruteForce is the definition of the what-if, written out report by report.
func bruteForce(all reports, limits tune.Limits) (c counts) {
	orZero := func(m *millis) millis {
		if m == nil {
			return 0
		}
		return *m
	}
	for i := range all {
		r := &all[i]
		switch {
		case r.Kind == reconnect.Filed,
			r.Outcome == "ended", r.Outcome == "no_drop", r.Outcome == "unknown", r.Outcome == "stuck",
			r.Outcome == "refused" && r.Reason != "grace_expired" && r.Reason != "token_expired",
			r.Outcome != "resumed" && reconnect.HasClass(r.Findings, reconnect.ClassBug):
			continue
		}
		c.drops++
		if r.Gap == nil {
			c.idle += limits.Grace
			continue
		}
		c.returned++
		g, d, a := *r.Gap, orZero(r.Noticed), orZero(r.TokenAge)
		if g <= d+limits.Grace && a+g <= limits.TokenLifetime && (r.TokenAge != nil || r.Reason != "token_expired") {
			c.saved++
			c.idle += max(0, g-d)
		} else {
			c.idle += limits.Grace
		}
	}
	return c
}

// randomMillis falls on a whole second, or just beside one, as often as not.
func randomMillis(random *rand.Rand, most millis) millis {
	m := millis(random.Int64N(int64(most)))
	if random.IntN(2) == 0 {
		return max(1, m/second*second+millis(random.IntN(3)-1))
	}
	return m + 1
}

func randomReports(random *rand.Rand, n int) reports {
	maybe := func(most millis) *millis {
		if random.IntN(5) == 0 {
			return nil
		}
		return new(randomMillis(random, most))
	}
	outcomes := append([]reconnect.Outcome{"resumed", "resumed", "refused", "refused"}, reconnect.Outcomes...)
	all := make(reports, n)
	for i := range all {
		r := &all[i]
		r.At = noon.Add(-randomMillis(random, 80_000*second).Duration())
		r.Outcome, r.Noticed, r.TokenAge = outcomes[random.IntN(len(outcomes))], maybe(10*second), maybe(200*second)
		if r.Outcome == "refused" {
			r.Reason = []reconnect.Reason{"grace_expired", "token_expired", "token_used"}[random.IntN(3)]
		}
		if r.Outcome != "never_returned" {
			r.Gap = new(randomMillis(random, 150*second))
		}
		if random.IntN(8) == 0 {
			r.Findings = []reconnect.Finding{{Class: reconnect.ClassBug}}
		}
		if i > 0 && random.IntN(8) == 0 {
			r.Kind = reconnect.Filed
		}
		if random.IntN(4) > 0 {
			r.Attributes = reconnect.Attributes{"city": string(rune('a' + random.IntN(20)))}
		}
	}
	return all
}

func TestWhatIfMatchesABruteForceCount(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		all := randomReports(random, random.IntN(300))
		proposed := tune.Limits{Grace: randomMillis(random, 150*second), TokenLifetime: randomMillis(random, 400*second)}
		got := ask(tune.Question{Grace: &proposed.Grace, TokenLifetime: &proposed.TokenLifetime, Split: "city"}, all)

		require.Equal(t, proposed, got.Limits)
		require.NotEmpty(t, got.GraceCurve)
		require.NotEmpty(t, got.LifetimeCurve)
		for _, points := range [][]tune.Point{{got.Point, got.Now}, got.GraceCurve, got.LifetimeCurve} {
			for _, point := range points {
				require.Equal(t, bruteForce(all, point.Limits), countsOf(point.Projection), "seed %d at %+v", seed,
					point.Limits)
			}
		}

		binned, grouped := 0, got.Split.Other.Proposed.Saved+got.Split.Missing.Proposed.Saved
		for _, bin := range got.Histogram {
			binned += bin.Resumed + bin.GraceExpired + bin.TokenExpired + bin.StartedOver + bin.Returned
		}
		for _, group := range got.Split.Groups {
			grouped += group.Proposed.Saved
		}
		require.Equal(t, got.Returned, binned, "seed %d", seed)
		require.Equal(t, got.Saved, grouped, "seed %d", seed)
	}
}

func TestTheWhatIfIsWhatApplyingItWouldDo(t *testing.T) {
	policy := reconnect.DefaultPolicy()
	policy.Overrides = []reconnect.Override{
		{When: map[string]string{"city": "a"}, Terms: reconnect.Terms{Grace: 60 * second}},
		{When: map[string]string{"city": "b"}, Terms: reconnect.Terms{TokenLifetime: 100 * second}},
	}
	all := randomReports(rand.New(rand.NewPCG(1, 0)), 200)
	under := func(policy reconnect.Policy, include func(*report) bool) (total counts) {
		for i := range all {
			if include(&all[i]) {
				c := bruteForce(all[i:i+1], tune.LimitsOf(policy.For(all[i].Attributes)))
				total = counts{total.drops + c.drops, total.returned + c.returned, total.saved + c.saved, total.idle + c.idle}
			}
		}
		return total
	}
	everyone := func(*report) bool { return true }

	for _, audience := range []tune.Audience{nil, {{"city": "b"}, {"city": "c"}}} {
		got := ask(tune.Question{Policy: policy, Audience: audience, Grace: new(45 * second), Split: "city"}, all)
		applied := func(terms reconnect.Terms) reconnect.Policy {
			return tune.Proposal{Terms: terms, When: audience}.Onto(policy)
		}
		require.Equal(t, under(policy, everyone), countsOf(got.Now.Projection))
		require.Equal(t, under(applied(reconnect.Terms{Grace: 45 * second}), everyone), countsOf(got.Projection))

		group := got.Split.Groups[0]
		inGroup := func(r *report) bool { return r.Attributes.Text("city") == group.Value }
		check := func(point tune.Point, terms reconnect.Terms, trace *tune.Trace, i int) {
			require.Equal(t, under(applied(terms), everyone), countsOf(point.Projection), terms)
			want := under(applied(terms), inGroup)
			require.Equal(t, want, counts{want.drops, want.returned, trace.Saved[i], trace.IdleSlot[i]}, terms)
		}
		for i, point := range got.GraceCurve {
			check(point, reconnect.Terms{Grace: point.Grace}, group.AlongGrace, i)
		}
		for i, point := range got.LifetimeCurve {
			check(point, reconnect.Terms{Grace: 45 * second, TokenLifetime: point.TokenLifetime}, group.AlongLifetime, i)
		}
	}
}

func TestDropsThatNoPolicyChangesAreCountedApart(t *testing.T) {
	bug := func(r *report) { r.Findings = []reconnect.Finding{{Class: reconnect.ClassBug}} }
	got := ask(tune.Question{},
		times(1, back(second), bug),
		times(2, back(40*second), bug),
		times(3, back(40*second), func(r *report) { r.Reason = reconnect.BadSignature }),
		times(4, back(second), func(r *report) { r.Gap = nil }),
		times(5, gone(), func(r *report) { r.Outcome = reconnect.OutcomeEnded }),
	)
	assert.Equal(t, map[string]int{"bug": 2, "other_refusal": 3, "gap_unknown": 4, "ended": 5}, got.Apart)
	assert.Equal(t, counts{1, 1, 1, second}, countsOf(got.Projection))
}

func TestAGapOnABinEdgeFallsInTheBinThatEndsThere(t *testing.T) {
	got := ask(tune.Question{}, reports{back(0), back(30 * second), back(30*second + 1)}, times(400, back(5*second)),
		times(1, back(9000*second)))
	assert.Equal(t, tune.Bin{To: second, Count: 1, Resumed: 1}, got.Histogram[0])
	assert.Equal(t, tune.Bin{From: 29 * second, To: 30 * second, Count: 1, Resumed: 1}, got.Histogram[29])
	assert.Equal(t, tune.Bin{From: 30 * second, To: 31 * second, Count: 1, GraceExpired: 1}, got.Histogram[30])
	assert.Equal(t, tune.Bin{From: 60 * second, Count: 1, GraceExpired: 1}, got.Histogram[len(got.Histogram)-1])
}

func TestAnUntunedSourceIsJudgedByTheTermsOfItsLatestDrop(t *testing.T) {
	drops := times(1, back(second), func(r *report) { r.Policy = reconnect.Terms{Grace: 90 * second} })
	assert.Equal(t, tune.Limits{Grace: 90 * second, TokenLifetime: 300 * second},
		ask(tune.Question{Assumed: true}, drops).Now.Limits)
	assert.Equal(t, 30*second, ask(tune.Question{}, drops).Now.Grace)
}

func TestSplitShowsTheUnknownShareAndPutsNumbersInRanges(t *testing.T) {
	all := times(20, back(second))
	for ping := range 60 {
		all = append(all, times(1, back(second), having("ping_ms", float64(ping+80)))...)
	}
	split := ask(tune.Question{Split: "ping_ms"}, all).Split
	require.Len(t, split.Groups, 2)
	assert.Equal(t, "100..200", split.Groups[0].Value)
	assert.Equal(t, 40, split.Groups[0].Now.Drops)
	assert.Equal(t, "50..100", split.Groups[1].Value)
	assert.Equal(t, tune.RateOf(20, 80), split.Unknown)
}

func TestSplitOverlooksLetterCase(t *testing.T) {
	split := ask(tune.Question{Split: "os"}, times(2, back(second), having("os", "iOS")),
		times(1, back(second), having("os", "ios"))).Split
	require.Len(t, split.Groups, 1)
	assert.Equal(t, "iOS", split.Groups[0].Value)
	assert.Equal(t, 3, split.Groups[0].Now.Drops)
}

func TestRateGivesTheWilsonInterval(t *testing.T) {
	assert.Equal(t, "30.8% (25.5% to 36.6%)", tune.RateOf(81, 263).String())
	assert.Equal(t, "0% (0% to 16.1%)", tune.RateOf(0, 20).String())
	assert.Equal(t, "100% (83.9% to 100%)", tune.RateOf(20, 20).String())
	assert.Equal(t, "not shown", tune.RateOf(0, 0).String())
}
