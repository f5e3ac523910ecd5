package tune

import (
	"fmt"
	"math"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	maxMatchBins = 90
	nearBins     = 10 // on each side of a possible spike
)

// MatchTimes says where in their matches drops fall.
type MatchTimes struct {
	Step   Millis `json:"step_ms" doc:"The width of each bin."`
	Counts []int  `json:"counts" doc:"Drops in each bin from the start of the match. The latest 1% may lie past the end."`
	Spike  *Spike `json:"spike,omitempty"`
}

// Spike is a moment of the match with far more drops than those around it.
type Spike struct {
	Bin  int    `json:"bin"`
	Text string `json:"text"`
}

func newMatchTimes(seen *durations) MatchTimes {
	span := seen.quantile(0.99)
	times := MatchTimes{Step: binWidth(span, maxMatchBins), Counts: []int{}}
	if seen.total > 0 {
		times.Counts = make([]int, span/times.Step+1)
	}
	return times
}

func (m *MatchTimes) add(drop *Drop) {
	if drop.Outcome == reconnect.OutcomeNoDrop {
		return
	}
	if bin := drop.MatchTime / m.Step; drop.MatchTime != Unknown && bin < Millis(len(m.Counts)) {
		m.Counts[bin]++
	}
}

// findSpike picks the tallest bin that has half as many drops again as any near
// it, with five standard deviations to spare. Its direct neighbours are left
// out, as a moment may straddle two bins.
func (m *MatchTimes) findSpike() {
	tallest := 9 // fewer than ten drops prove nothing
	for bin, drops := range m.Counts {
		around := -1
		for near := max(0, bin-nearBins); near <= min(bin+nearBins, len(m.Counts)-1); near++ {
			if near < bin-1 || near > bin+1 {
				around = max(around, m.Counts[near])
			}
		}
		if around < 0 || drops <= tallest || float64(drops) < 1.5*float64(around)+5*math.Sqrt(float64(around)) {
			continue
		}
		tallest = drops
		m.Spike = &Spike{Bin: bin, Text: fmt.Sprintf(
			"%s drops fall between %s and %s into the match, against at most %s at the moments around it. "+
				"Networks fail at any time, so look at what the game does then.",
			count(drops), Millis(bin)*m.Step, Millis(bin+1)*m.Step, count(around))}
	}
}
