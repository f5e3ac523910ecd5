package ingest

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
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

// EventFields lists the names of an event's fields.
var EventFields = func() (names []string) {
	for field := range reflect.TypeFor[reconnect.Event]().Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && name != "-" {
			names = append(names, name)
		}
	}
	return names
}()

func isEventField(name string) bool { return slices.Contains(EventFields, name) }

// EventOf makes an event of fields, within the same limits as one that was sent
// as JSON. No field is required, since the caller may know it from elsewhere.
func EventOf(fields []Field) (reconnect.Event, error) {
	return new(decoder).eventWith(reconnect.Event{}, fields)
}

// EventIn is EventOf for the fields of a JSON object, and any further ones.
func EventIn(object string, more ...Field) (event reconnect.Event, err error) {
	var d decoder
	parsed, err := parseObject(object, MaxReportBytes)
	if err == nil {
		err = d.setEventFields(&event, parsed)
	}
	if err != nil {
		return reconnect.Event{}, err
	}
	return d.eventWith(event, more)
}

// eventWith adds fields to an event, and rids it of secrets.
func (d *decoder) eventWith(event reconnect.Event, fields []Field) (_ reconnect.Event, err error) {
	for _, field := range fields {
		if attribute, ok := strings.CutPrefix(field.Name, attributeColumn); ok {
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
		scrub.texts(&event.Player, &event.Match, &event.Session, &event.Slot, &event.Node)
	}
	return event, nil
}

// Time reads a time in any spelling that an event's "at" may have.
func Time(written string) (time.Time, error) {
	return new(decoder).moment(stringValue(written))
}
