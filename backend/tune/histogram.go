package tune

import "github.com/rejoin-console/rejoin/backend/reconnect"

const maxGapBins = 80

// Bin counts the returns whose gap is over From and at most To, by what really
// happened to them. The first bin includes zero; the last has no end.
type Bin struct {
	From         Millis `json:"from_ms"`
	To           Millis `json:"to_ms,omitempty"`
	Count        int    `json:"count"`
	Resumed      int    `json:"resumed"`
	GraceExpired int    `json:"grace_expired"`
	TokenExpired int    `json:"token_expired"`
	StartedOver  int    `json:"started_over"`
	Returned     int    `json:"returned" doc:"Back, where the evidence cannot tell a resume from a fresh start."`
}

type histogram []Bin

// newHistogram makes even bins that cover a span, and one for the rest.
func newHistogram(span Millis) histogram {
	width := binWidth(span, maxGapBins)
	var bins histogram
	from := Millis(0)
	for ; from < max(span, 1); from += width {
		bins = append(bins, Bin{From: from, To: from + width})
	}
	return append(bins, Bin{From: from})
}

// end is where the even bins stop.
func (h histogram) end() Millis { return h[len(h)-1].From }

func (h histogram) add(drop *Drop) {
	bin := &h[min(max(drop.Gap-1, 0)/h[0].To, Millis(len(h)-1))]
	bin.Count++
	switch {
	case drop.resumed():
		bin.Resumed++
	case drop.undecided():
		bin.Returned++
	case drop.Outcome == reconnect.OutcomeStartedOver:
		bin.StartedOver++
	case drop.Reason == reconnect.TokenExpired:
		bin.TokenExpired++
	default:
		bin.GraceExpired++
	}
}
