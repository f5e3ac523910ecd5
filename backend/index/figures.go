package index

import (
	"cmp"
	"encoding/binary"
	"math"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// The durations that a search or a what-if reads, by their stored place. A new one takes the
// next place, and is unknown for the reports that were stored without it.
const (
	figureGap           = 0
	figureNoticed       = 1
	figureTokenAge      = 2
	figureMatchTime     = 3
	figureGrace         = 4
	figureTokenLifetime = 5
	figureOver          = 6
	figureCount         = 7
)

// figureNamed gives the place of each duration field of a search.
var figureNamed = map[string]int{
	"gap": figureGap, "noticed": figureNoticed, "token_age": figureTokenAge, "match_time": figureMatchTime,
	"grace": figureGrace, "token_lifetime": figureTokenLifetime, "over": figureOver,
}

const (
	unknownFigure = math.MaxUint32
	longestFigure = unknownFigure - 1
)

// figures holds a report's durations in milliseconds, each capped at 49 days.
type figures [figureCount]uint32

// FiguresOf gives a report's durations in their stored form.
func FiguresOf(report reconnect.Report) []byte {
	encoded := make([]byte, 0, 4*figureCount)
	for _, value := range [figureCount]*reconnect.Millis{
		figureGap:           report.Gap,
		figureNoticed:       report.Noticed,
		figureTokenAge:      report.TokenAge,
		figureMatchTime:     report.MatchTime,
		figureGrace:         positive(report.Policy.Grace),
		figureTokenLifetime: positive(report.Policy.TokenLifetime),
		figureOver:          pastGrace(report),
	} {
		figure := uint32(unknownFigure)
		if value != nil {
			figure = uint32(min(max(*value, 0), longestFigure))
		}
		encoded = binary.LittleEndian.AppendUint32(encoded, figure)
	}
	return encoded
}

// pastGrace is how long after the grace period the player came back, or nil if they were in time.
func pastGrace(report reconnect.Report) *reconnect.Millis {
	for _, finding := range report.Findings {
		if finding.Name == reconnect.FoundGraceExpired && finding.Evidence.Over != nil {
			return finding.Evidence.Over
		}
	}
	if report.Gap == nil || report.Policy.Grace == 0 || report.Outcome == reconnect.OutcomeResumed {
		return nil
	}
	noticed := cmp.Or(report.Noticed, new(reconnect.Millis))
	return positive(timeline.PastGrace(*report.Gap, *noticed, report.Policy.Grace))
}

func positive(value reconnect.Millis) *reconnect.Millis {
	if value <= 0 {
		return nil
	}
	return &value
}

func decodeFigures(encoded []byte) (f figures) {
	for i := range f {
		f[i] = unknownFigure
		if len(encoded) >= 4*(i+1) {
			f[i] = binary.LittleEndian.Uint32(encoded[4*i:])
		}
	}
	return f
}
