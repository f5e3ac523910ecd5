// Package timelinetest writes timelines for tests as short scripts.
package timelinetest

import (
	"encoding/json"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// At is the time so many seconds into a script.
func At(seconds float64) time.Time {
	start := time.Date(2027, time.January, 2, 10, 0, 0, 0, time.UTC)
	return start.Add(time.Duration(seconds * float64(time.Second)).Round(time.Microsecond))
}

// Events reads a script such as "0 joined s1 token=a; 9.5 held s1 timeout". Each
// line, or part between semicolons, is the seconds, the step, the session or a
// dash, and then a reason and fields in any order. A field that an event does not
// have is an attribute.
func Events(tb testing.TB, script string) []reconnect.Event {
	tb.Helper()
	var events []reconnect.Event
	for line := range strings.FieldsFuncSeq(script, func(r rune) bool { return r == ';' || r == '\n' }) {
		words := strings.Fields(line)
		if len(words) == 0 {
			continue
		}
		require.GreaterOrEqual(tb, len(words), 3, line)
		event := reconnect.Event{At: At(number(tb, words[0])), Step: reconnect.Step(words[1]), Session: strings.Trim(words[2], "-")}
		require.Contains(tb, reconnect.Steps, event.Step)
		for _, word := range words[3:] {
			set(tb, &event, word)
		}
		events = append(events, event)
	}
	return events
}

func set(tb testing.TB, event *reconnect.Event, word string) {
	tb.Helper()
	name, value, isField := strings.Cut(word, "=")
	switch {
	case word == "harmful":
		event.Harmful = true
	case word == "inferred":
		event.Inferred = true
	case !isField:
		event.Reason = reconnect.Reason(word)
	case name == "token":
		event.Token.Fingerprint = value
	case name == "expires":
		event.Token.ExpiresAt = At(number(tb, value))
	case name == "active":
		event.Active = strings.Split(value, ",")
	case name == "tick":
		event.Tick = new(int64(number(tb, value)))
	case name == "state":
		event.State = json.RawMessage(value)
	case name == "live":
		event.LiveState = json.RawMessage(value)
	case name == "score":
		event.What, event.Patch = "scored", json.RawMessage(`[{"op":"replace","path":"/score","value":`+value+`}]`)
	case name == "slot":
		event.Slot = value
	case name == "node":
		event.Node = value
	case name == "seq":
		event.Seq = new(int64(number(tb, value)))
	case name == "count":
		event.Count = new(int64(number(tb, value)))
	case name == "grace":
		event.Grace = reconnect.Millis(1000 * number(tb, value))
	case name == "what":
		event.What = value
	case name == "by":
		event.By = reconnect.Witness(value)
	case name == "fault":
		event.Fault = value
	case name == "match":
		event.Match = value
	default:
		event.Attributes = reconnect.Attributes{name: value}
	}
}

func number(tb testing.TB, text string) float64 {
	tb.Helper()
	value, err := strconv.ParseFloat(text, 64)
	require.NoError(tb, err)
	return value
}
