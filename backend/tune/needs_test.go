package tune_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// row is an imported return that gives only its outcome, its gap and perhaps its grace period.
func row(reason reconnect.Reason, gap, grace millis) report {
	r := report{Kind: reconnect.Capture, Policy: reconnect.Terms{Grace: grace}}
	r.At, r.Outcome, r.Reason, r.Gap = noon, reconnect.OutcomeResumed, reason, &gap
	if reason != "" {
		r.Outcome = reconnect.OutcomeRefused
	}
	return r
}

func TestWhatHappenedOutranksAMissingValue(t *testing.T) {
	aged := func(r *report) { r.TokenAge = new(60 * second) }
	for name, drops := range map[string][2]reports{
		"no token age":      {times(60, row("", second, 0)), times(40, row(reconnect.TokenExpired, second, 0))},
		"no token lifetime": {times(60, row("", second, 0), aged), times(40, row(reconnect.TokenExpired, 9*second, 0), aged)},
		"no grace, shorter": {times(60, row("", 5*second, 0)), times(40, row(reconnect.GraceExpired, 15*second, 0))},
		"no grace, longer":  {times(60, row("", 50*second, 0)), times(40, row(reconnect.GraceExpired, 70*second, 0))},
		"no time of notice": {times(60, row("", 35*second, 30*second)), times(40, row(reconnect.GraceExpired, 45*second, 30*second))},
	} {
		got := tune.Answer(population(drops[:]...), tune.Question{Policy: reconnect.DefaultPolicy(), Assumed: true})
		assert.Equal(t, tune.RateOf(60, 100), got.Now.Share, name)
	}
}

func TestAMissingGapIsNamed(t *testing.T) {
	noGap := func(r *report) { r.Gap = nil }
	drops := population(times(6, row("", 0, 0), noGap), times(4, row(reconnect.GraceExpired, 0, 0), noGap))
	caveats := tune.Answer(drops, tune.Question{Policy: reconnect.DefaultPolicy()}).Caveats
	assert.Contains(t, fmt.Sprint(caveats), "10 returns that have no gap_ms, of which 4 failed")
	assert.Zero(t, tune.TrendsOf(drops).Overall.Gaps)
}

func TestEachPartOfAnAudienceShowsItsOwnLimits(t *testing.T) {
	onCellular, onWifi := map[string]string{"connection": "cellular"}, map[string]string{"connection": "wifi"}
	for _, audience := range []tune.Audience{{onCellular, onWifi}, {onWifi, onCellular}} {
		got := tune.Answer(population(times(1, back(second))), tune.Question{Policy: longerOnCellular(), Audience: audience})
		assert.Equal(t, 30*second, got.Now.Grace)
		assert.ElementsMatch(t, []tune.Present{
			{Audience: "connection cellular", Limits: tune.Limits{Grace: 60 * second, TokenLifetime: 300 * second}},
			{Audience: "connection wifi", Limits: tune.Limits{Grace: 30 * second, TokenLifetime: 300 * second}},
		}, got.Present)
	}
}
