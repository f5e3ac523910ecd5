package tune

import (
	"math"
	"strconv"
	"strings"
)

// smallestSample is the fewest players from whom any conclusion is drawn.
const smallestSample = 30

// Rate is a share of a sample, with its 95% Wilson score interval. With no
// sample the interval is the whole range.
type Rate struct {
	Count int     `json:"count"`
	Of    int     `json:"of" doc:"The sample size."`
	Value float64 `json:"value" doc:"From 0 to 1."`
	Low   float64 `json:"low" doc:"Lower end of the 95% interval."`
	High  float64 `json:"high" doc:"Upper end of the 95% interval."`
}

// RateOf estimates a share from count cases in a sample.
func RateOf(count, of int) Rate {
	if of == 0 {
		return Rate{High: 1}
	}
	const z = 1.959964 // the normal quantile for 95%
	n := float64(of)
	p := float64(count) / n
	centre := p + z*z/(2*n)
	spread := z * math.Sqrt(p*(1-p)/n+z*z/(4*n*n))
	scale := 1 + z*z/n
	// Clamping to p keeps rounding from pushing 0 or 1 outside its own interval.
	return Rate{
		Count: count, Of: of, Value: p,
		Low:  max(0, min(p, (centre-spread)/scale)),
		High: min(1, max(p, (centre+spread)/scale)),
	}
}

// Agrees reports whether the two intervals overlap.
func (r Rate) Agrees(other Rate) bool {
	return r.Low <= other.High && other.Low <= r.High
}

// String spells the rate with its interval: "91.2% (89.9% to 92.4%)".
func (r Rate) String() string {
	if r.Of == 0 {
		return "not shown"
	}
	return percent(r.Value) + " (" + percent(r.Low) + " to " + percent(r.High) + ")"
}

func percent(share float64) string {
	return strings.TrimSuffix(strconv.FormatFloat(100*share, 'f', 1, 64), ".0") + "%"
}
