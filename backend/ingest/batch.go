package ingest

import (
	"bytes"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const maxNamedProblems = 100

// Problem names one bad event or row.
type Problem struct {
	File  string `json:"file,omitempty" doc:"Where several files were read as one log."`
	Index int    `json:"index" doc:"Its position among the events or rows, from 0."`
	Line  int    `json:"line" doc:"The line it starts on, from 1."`
	Error string `json:"error"`
}

// Rejects counts the bad events or rows, and names the first hundred.
type Rejects struct {
	Rejected int       `json:"rejected"`
	Problems []Problem `json:"problems,omitempty" doc:"The first 100 that were rejected."`
}

// Add counts one more.
func (r *Rejects) Add(problem Problem) {
	if r.Rejected++; len(r.Problems) < maxNamedProblems {
		r.Problems = append(r.Problems, problem)
	}
}

// Events reads a JSON array or JSON Lines. A bad event is named and the rest are
// kept, so the only error is a batch past MaxBatchBytes. An event with no time
// happened now.
func Events(data []byte, now time.Time) (events []reconnect.Event, rejects Rejects, err error) {
	if len(data) > MaxBatchBytes {
		return nil, rejects, overSize(MaxBatchBytes)
	}
	var d decoder
	events = slices.Grow(events, min(bytes.Count(data, []byte(`"step"`)), maxTimeline)) // an Event is costly to move
	records := newSplitter(asText(bytes.NewReader(data)))
	for index := 0; ; index++ {
		record, line, end := records.next()
		if end != nil {
			if records.cutShort() && rejects.Rejected == 0 {
				rejects.Add(Problem{Index: index, Line: line, Error: "the batch ends before the ] that closes its list"})
			}
			break
		}
		event, err := d.streamEvent(record)
		if err != nil {
			rejects.Add(Problem{Index: index, Line: line, Error: err.Error()})
			continue
		}
		if event.At.IsZero() {
			event.At = now.UTC()
		}
		events = append(events, event)
	}
	if len(d.secrets) > 0 {
		scrub := newScrubber(d.secrets)
		for i := range events {
			scrub.contents(&events[i])
		}
	}
	return events, rejects, nil
}
