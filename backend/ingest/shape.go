package ingest

import (
	"bytes"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Syntax is how a file of reports or events is written.
type Syntax string

// The syntaxes.
const (
	CSV            Syntax = "csv"
	JSON           Syntax = "json"
	SentryEvents   Syntax = "sentry"
	SentryEnvelope Syntax = "envelope"
)

// Shape is what the start of a file says about how it will be read.
type Shape struct {
	Syntax  Syntax
	Events  bool     // its rows are events, not reports
	Columns []Column // of JSON, those of its first records
	Missing []string // the fields that matter most, and that no column gives
}

// Column says what becomes of a column of CSV, or of a key in JSON.
type Column struct {
	Name      string `json:"name" doc:"As the file has it."`
	Field     string `json:"field,omitempty" doc:"The field that it fills."`
	Attribute string `json:"attribute,omitempty" doc:"The attribute that it becomes. With neither, it is left out."`
	Note      string `json:"note,omitempty" doc:"The unit or the zone that its name gives."`
}

// ErrNoRows is the error for a file that has neither reports nor events. It may be a log.
var ErrNoRows = invalid(`neither JSON nor CSV with an "outcome", a "message" or a "step"`)

// looksLikeJSON matches the start of an object or a list, perhaps under a stray line such as a comment.
var looksLikeJSON = regexp.MustCompile(`^\s*(\{|\[\s*([{\]]|$)|.*\n(\[\s*)?\{\s*"\w)`)

// ShapeOf looks at the first HeadBytes of a file's text.
func ShapeOf(head []byte, locale Locale) (Shape, error) {
	shape, _, err := examine(head[:min(len(head), HeadBytes)], locale)
	return shape, err
}

// examine also gives the layout of CSV.
func examine(head []byte, locale Locale) (Shape, layout, error) {
	switch {
	case isEnvelope(head):
		return Shape{Syntax: SentryEnvelope}, layout{}, nil
	case looksLikeJSON.Match(head):
		shape, err := shapeOfJSON(head)
		return shape, layout{}, err
	}
	found, err := findLayout(head, locale)
	if err != nil {
		return Shape{}, found, err
	}
	shape := Shape{Syntax: CSV, Events: found.events}
	shape.describe(found.header.cells, found.columns, func(int) bool { return true })
	return shape, found, nil
}

var logLevel = regexp.MustCompile(`(?i)^(trace|debug|info|information|notice|warn|warning|error|fatal|panic|critical)$`)

// shapeOfJSON goes by the records in the head. A structured logger's lines have a
// "message" too, so it takes more than that to make them reports.
func shapeOfJSON(head []byte) (Shape, error) {
	var reports, sentry, events, logLines, others int
	var names []string
	scalar := map[string]bool{}
	records := newSplitter(bytes.NewReader(head))
	for {
		record, _, err := records.next()
		if err != nil {
			break
		}
		object, err := parseObject(record, HeadBytes)
		if err != nil {
			if !strings.HasPrefix(record, "{") && !strings.HasPrefix(record, "//") && !strings.HasPrefix(record, "#") {
				others++
			}
			continue
		}
		keys, values := fieldsOf(object)
		has := func(wanted ...string) bool {
			return slices.ContainsFunc(keys, func(key string) bool { return slices.Contains(wanted, snakeCase(key)) })
		}
		switch {
		case isSentryEvent(object):
			sentry++
		case has("timeline", "outcome"):
			reports++
		case has("step"):
			events++
		case has("msg"), logLevel.MatchString(first(object, "level", "severity", `log\.level`).Str),
			strings.HasPrefix(first(object, "message", "log").Str, "REJOIN "):
			logLines++
		case has("message"):
			reports++
		}
		for i, key := range keys {
			if _, known := scalar[key]; !known && len(names) < maxAttributes {
				names, scalar[key] = append(names, key), values[i].Type != gjson.JSON
			}
		}
	}
	shape := Shape{Syntax: JSON, Events: events > reports+sentry}
	switch {
	case logLines+others > reports+sentry+events, shape.Events && logLines+others > 0 && !bytes.HasPrefix(head, []byte("[")):
		return shape, ErrNoRows
	case sentry > reports:
		return Shape{Syntax: SentryEvents}, nil
	case len(names) > 0:
		shape.describe(names, resolveNames(names, shape.isField), func(i int) bool { return scalar[names[i]] && !shape.Events })
	}
	return shape, nil
}

func (s *Shape) isField(name string) bool {
	if s.Events {
		return isEventField(name)
	}
	return isField(name)
}

func (s *Shape) describe(written []string, columns []column, mayBeAttribute func(i int) bool) {
	exported := indexOf(columns, "findings") >= 0
	date, at := dateAndTime(columns)
	for i, c := range columns {
		described := Column{Name: written[i], Note: c.alias.zone}
		switch {
		case c.name == "", !exported && slices.Contains([]string{"slot_held", "promises"}, c.name):
		case s.isField(c.name):
			described.Field = c.name
		case i == date && at >= 0:
			described.Field, described.Note = "at", "its date, where that is a time of day"
		case mayBeAttribute(i):
			described.Attribute = strings.TrimPrefix(c.name, attributeColumn)
		}
		if c.alias.unit > 0 {
			described.Note = "in units of " + reconnect.MillisOf(c.alias.unit).String()
		}
		s.Columns = append(s.Columns, described)
	}
	wanted := []string{"at", "player", "match", "outcome", "gap_ms"}
	if s.Events {
		wanted = []string{"at", "player", "match", "session"}
	} else if indexOf(columns, "timeline") >= 0 {
		wanted = []string{"player", "match"}
	}
	s.Missing = slices.DeleteFunc(wanted, func(field string) bool { return indexOf(columns, field) >= 0 })
}

// isEnvelope knows a Sentry envelope by its second line, which is an item's header.
func isEnvelope(head []byte) bool {
	header, rest, _ := bytes.Cut(head, []byte("\n"))
	item, _, _ := bytes.Cut(rest, []byte("\n"))
	opening, openingErr := parseObject(string(header), HeadBytes)
	object, itemErr := parseObject(string(item), HeadBytes)
	isRow := func(object gjson.Result) bool {
		return first(object, "message", "msg", "outcome", "timeline", "step", "timestamp").Exists()
	}
	return errors.Join(openingErr, itemErr) == nil && !isRow(opening) && !isRow(object) &&
		slices.Contains(itemTypes, object.Get("type").Str)
}
