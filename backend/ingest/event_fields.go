package ingest

import (
	"fmt"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Field is one field of an event, found in a line of a log or in a game's message.
type Field struct {
	Name  string // as in JSON; "attributes.NAME" is an attribute
	Value gjson.Result
}

// TextField is a field that was found as text.
func TextField(name, value string) Field {
	return Field{name, stringValue(value)}
}

// ObjectFields lists the fields of a JSON object that hold something.
func ObjectFields(object string) (fields []Field, err error) {
	parsed, err := parseObject(object, MaxReportBytes)
	if err != nil {
		return nil, err
	}
	err = eachField(parsed, func(name string, value gjson.Result) error {
		fields = append(fields, Field{snakeCase(name), value})
		return nil
	})
	return fields, err
}

// EventOf makes an event of fields, within the same limits as one that was sent
// as JSON. No field is required, since the caller may know it from elsewhere.
func EventOf(fields []Field) (event reconnect.Event, err error) {
	var d decoder
	for _, field := range fields {
		if attribute, ok := attributeName(field.Name); ok {
			err = d.addAttribute(&event.Attributes, attribute, field.Value)
		} else {
			err = d.setEventField(&event, field.Name, field.Value)
		}
		if err != nil {
			return reconnect.Event{}, fmt.Errorf("%.64s: %w", field.Name, err)
		}
	}
	if len(d.secrets) > 0 {
		scrub := newScrubber(d.secrets)
		scrub.contents(&event)
		scrub.texts(&event.Player, &event.Match, &event.Session)
	}
	return event, nil
}

// Time reads a time in any spelling that an event's "at" may have.
func Time(written string) (time.Time, error) {
	return new(decoder).moment(stringValue(written))
}
