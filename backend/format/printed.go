package format

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const marker = "REJOIN"

// TypedAdvice says why a line with REJOIN gave nothing, and what to do if it was the server's own.
const TypedAdvice = "REJOIN stands where a player could have typed it. If the server printed it, " +
	`start the message with it, or give the logger's "prefix" in a format`

var printedLine = regexp.MustCompile(`(?:^|\W)(REJOIN)[ \t]+([A-Za-z_]*)[ \t]*`)

// Printed reads a line that a program printed: the word REJOIN after any prefix, a
// step, and optionally the event's fields as JSON. No field is required, and an
// event with no "at" happened on arrival. For any other line, ok is false. An error
// comes with ok set, and names what is wrong without quoting the fields.
func Printed(line string, arrival time.Time) (event reconnect.Event, ok bool, err error) {
	if !strings.Contains(line, marker) {
		return event, false, nil
	}
	if strings.HasPrefix(line, "{") {
		line = cmp.Or(messageOf(line), line)
	}
	if event, _, ok, err = parsePrinted(withoutColours(line)); ok && err == nil && event.At.IsZero() {
		event.At = arrival.UTC()
	}
	return event, ok, err
}

// parsePrinted also gives what stands before the word.
func parsePrinted(message string) (event reconnect.Event, before string, ok bool, err error) {
	bounds := printedLine.FindStringSubmatchIndex(message)
	if bounds == nil {
		return event, "", false, nil
	}
	before, word := message[:bounds[2]], message[bounds[4]:bounds[5]]
	rest := strings.TrimSpace(message[bounds[1]:])
	hasFields := strings.HasPrefix(rest, "{")
	step := ingest.TextField("step", word)
	event, err = ingest.EventOf([]ingest.Field{step})
	switch {
	case word == "" && hasFields:
		err = invalid(`REJOIN needs a step before the JSON, as in REJOIN playing {"slot": "seat-2"}`)
	case word == "", err != nil && rest != "" && !hasFields: // a sentence about something else
		return event, before, false, nil
	case err != nil:
		err = fmt.Errorf("REJOIN: %w", err)
	case hasFields:
		if event, err = printedFields(rest, step); err != nil {
			err = fmt.Errorf("REJOIN %s: %w", word, err)
		}
	case rest != "":
		err = invalid(`REJOIN %s: what follows the step must be a JSON object, as in {"slot": "seat-2"}`, word)
	}
	return event, before, true, err
}

// printedFields reads the object at the start of the text. A logger may have added more after it.
func printedFields(text string, step ingest.Field) (reconnect.Event, error) {
	var object json.RawMessage
	decode := func(text string) error { return json.NewDecoder(strings.NewReader(text)).Decode(&object) }
	err := decode(text)
	if err != nil {
		err = decode(ingest.NullNonFinite(text))
	}
	if err != nil {
		return reconnect.Event{}, invalid("not valid JSON: %v", err)
	}
	return ingest.EventIn(string(object), step)
}

// matchPrinted reads a line of a log that spells out an event.
func (f *Format) matchPrinted(line string) *Match {
	if f.readsEvents && strings.HasPrefix(line, "{") && gjson.Get(line, "step").Exists() {
		event, err := ingest.EventIn(line)
		return &Match{Printed: true, event: event, Err: err}
	}
	if !strings.Contains(line, marker) {
		return nil
	}
	message, object, ok := f.split(line)
	if !ok {
		return nil
	}
	event, before, ok, err := parsePrinted(withoutColours(message)) // JSON has them escaped
	switch {
	case !ok:
		return nil
	case f.mayBeTyped(line, message, before, object != ""):
		return &Match{Typed: true}
	default:
		blankSecrets(&event)
		return &Match{Printed: true, event: event, Err: err}
	}
}
