package format

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// sample is a line or a message, with the events that it must give. Only the
// fields that it lists are compared. The samples of a file are read as one log.
type sample struct {
	Line  string                    `yaml:"line"`
	From  reconnect.Witness         `yaml:"from"`
	Gives oneOrMany[map[string]any] `yaml:"gives"`
}

// sampleDate is the day of a sample that has none.
var sampleDate = time.Date(2027, time.January, 2, 0, 0, 0, 0, time.UTC)

func (f *Format) checkSamples(samples []sample) error {
	reader := f.NewReader(Options{Date: sampleDate})
	for i, s := range samples {
		events, err := f.readSample(reader, s)
		if err == nil {
			err = s.compare(events)
		}
		if err != nil {
			return fmt.Errorf("sample %d: %w", i+1, err)
		}
	}
	return nil
}

func (f *Format) readSample(reader *Reader, s sample) ([]reconnect.Event, error) {
	if s.From != "" {
		event, _, err := f.ReadMessage(s.From, []byte(s.Line))
		if event.Step == "" {
			return nil, err
		}
		return []reconnect.Event{event}, err
	}
	m := f.Match(strings.TrimRight(s.Line, "\n"))
	events, err := reader.Read(m)
	if errors.Is(err, ErrUnknownPlayer) && len(s.Gives) == 0 {
		return nil, nil
	}
	return events, err
}

func (s sample) compare(events []reconnect.Event) error {
	if len(events) != len(s.Gives) {
		steps := make([]reconnect.Step, len(events))
		for i, event := range events {
			steps[i] = event.Step
		}
		return fmt.Errorf(`it gives %d events %v, and "gives" lists %d`, len(events), steps, len(s.Gives))
	}
	for i, event := range events {
		event.At = event.At.Truncate(time.Millisecond)
		written, err := json.Marshal(event)
		if err != nil {
			return err
		}
		for _, field := range slices.Sorted(maps.Keys(s.Gives[i])) {
			if got, want := gjson.GetBytes(written, field), s.Gives[i][field]; !agree(field, got, want) {
				return fmt.Errorf("it gives the %s %q, not %q", field, got.String(), fmt.Sprint(want))
			}
		}
	}
	return nil
}

func agree(field string, got gjson.Result, want any) bool {
	written := fmt.Sprint(want)
	switch {
	case want == nil:
		return !got.Exists()
	case field == "at":
		at, err := ingest.Time(written)
		return err == nil && at.Equal(got.Time())
	case field == "step" && written == string(reconnect.Joined): // as the rule says, though it may be a return
		return got.Str == written || got.Str == string(reconnect.Returned)
	case field == "token":
		return got.Get("fingerprint").Str == reconnect.Fingerprint(written)
	default:
		return got.String() == written || got.IsObject() && fmt.Sprint(got.Value()) == written
	}
}
