package inbox

import (
	"encoding/binary"
	"math"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// The durations that a search or a what-if reads. Their order is a stored format.
const (
	figureGap = iota
	figureNoticed
	figureTokenAge
	figureMatchTime
	figureGrace
	figureTokenLifetime
	figureOver
	figureCount
)

// figureNamed gives the place of the figure that a search calls by a name.
func figureNamed(name string) int {
	return map[string]int{
		"gap": figureGap, "noticed": figureNoticed, "token_age": figureTokenAge, "match_time": figureMatchTime,
		"grace": figureGrace, "token_lifetime": figureTokenLifetime, "over": figureOver,
	}[name]
}

const unknownFigure = math.MaxUint32

// figures holds a report's durations in milliseconds, each capped at 49 days.
type figures [figureCount]uint32

func figuresOf(report reconnect.Report) figures {
	var f figures
	for i, value := range [figureCount]*reconnect.Millis{
		figureGap:           report.Gap,
		figureNoticed:       report.Noticed,
		figureTokenAge:      report.TokenAge,
		figureMatchTime:     report.MatchTime,
		figureGrace:         positive(report.Policy.Grace),
		figureTokenLifetime: positive(report.Policy.TokenLifetime),
		figureOver:          pastGrace(report),
	} {
		f[i] = unknownFigure
		if value != nil {
			f[i] = uint32(min(max(*value, 0), unknownFigure-1))
		}
	}
	return f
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
	deadline := report.Policy.Grace
	if report.Noticed != nil {
		deadline += *report.Noticed
	}
	return positive(*report.Gap - deadline)
}

func positive(value reconnect.Millis) *reconnect.Millis {
	if value <= 0 {
		return nil
	}
	return &value
}

func (f figures) encode() []byte {
	encoded := make([]byte, 0, 4*figureCount)
	for _, value := range f {
		encoded = binary.LittleEndian.AppendUint32(encoded, value)
	}
	return encoded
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
