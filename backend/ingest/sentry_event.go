package ingest

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// isSentryEvent tells an event from Sentry from a row of analytics, which may have an
// event_id too. Some SDKs give the id only in the envelope that the event came in.
func isSentryEvent(object gjson.Result) bool {
	if first(object, "outcome", "timeline", "step").Exists() {
		return false
	}
	if eventID(object) != "" {
		return first(object, "contexts", "sdk", "tags", "logentry", "exception", "level").Exists()
	}
	return first(object, "sdk.name", "logentry.message", "logentry.formatted", "exception.values").Exists() ||
		object.Get("contexts").IsObject()
}

func eventID(object gjson.Result) string {
	return strings.ReplaceAll(first(object, "event_id", "eventID").String(), "-", "")
}

// first gives the first of the paths that holds something.
func first(object gjson.Result, paths ...string) gjson.Result {
	for _, path := range paths {
		if value := object.Get(path); value.String() != "" {
			return value
		}
	}
	return gjson.Result{}
}

// sentryParts are the items that make one report. Any may be absent.
type sentryParts struct {
	id                         string // from the envelope's header
	event, attachment, comment gjson.Result
	isFeedback, hasDump        bool
}

// sentryReport makes a filed report of a Sentry event or feedback. The report's
// own fields, in the reconnect context or the attachment, win over Sentry's.
func (d *decoder) sentryReport(parts sentryParts) (reconnect.Report, error) {
	report := reconnect.Report{Kind: reconnect.Filed}
	if err := d.setSentryFields(&report, parts); err != nil {
		return report, err
	}
	context := parts.event.Get("contexts.reconnect")
	if context.Exists() {
		if err := d.setFields(&report, context); err != nil {
			return report, fmt.Errorf("contexts.reconnect: %w", err)
		}
		delete(report.Attributes, "type") // Sentry stamps every context with one
	}
	if parts.attachment.Exists() {
		if err := d.setFields(&report, parts.attachment); err != nil {
			return report, fmt.Errorf("%s: %w", attachmentName, err)
		}
	}
	if len(report.Timeline) == 0 && report.Outcome == "" {
		parts.classify(&report, context.Exists() || parts.attachment.Exists())
	}
	return d.finish(report)
}

func (d *decoder) setSentryFields(report *reconnect.Report, parts sentryParts) error {
	event := parts.event
	id := cmp.Or(eventID(event), parts.id, eventID(parts.comment))
	if id != "" && !event.Exists() && parts.comment.Exists() {
		id += "-feedback" // it has the id of the event that it is about
	}
	for _, field := range []struct {
		name  string
		value gjson.Result
	}{
		{"client_id", stringValue(id)},
		{"at", first(event, "timestamp", "datetime", "dateCreated")},
		{"player", first(event, "user.id", "user.username")},
		{"message", stringValue(cmp.Or(parts.comment.Get("comments").Str, sentryMessage(event)))},
		{"user", stringValue(cmp.Or(first(event, "user.username", "user.id").String(), parts.comment.Get("name").Str))},
		{"release", first(event, "release.version", "release")},
		{"build", first(event, "release.version", "release")},
		{"environment", event.Get("environment")},
		{"sdk", event.Get("sdk.name")},
	} {
		if err := d.setSentryField(report, field.name, field.name, field.value); err != nil {
			return err
		}
	}
	var err error
	event.Get("tags").ForEach(func(name, tag gjson.Result) bool {
		if name.Type != gjson.String { // a list of pairs, not a map
			name, tag = first(tag, "0", "key"), first(tag, "1", "value")
		}
		field := strings.TrimSuffix(snakeCase(name.Str), "_id")
		if field != "match" && field != "player" {
			field = ""
		}
		err = d.setSentryField(report, field, name.Str, tag)
		return err == nil
	})
	return err
}

// setSentryField sets the report's field of that name, or else the attribute.
func (d *decoder) setSentryField(report *reconnect.Report, field, attribute string, value gjson.Result) error {
	if value.String() == "" {
		return nil
	}
	own, err := d.setField(report, field, value)
	if !own {
		err = d.addAttribute(&report.Attributes, attribute, value)
	}
	if err != nil {
		return fmt.Errorf("%.64s: %w", attribute, err)
	}
	return nil
}

func sentryMessage(event gjson.Result) string {
	message := first(event, "contexts.feedback.message", "logentry.formatted", "message.formatted").Str
	for _, entry := range []gjson.Result{event.Get("logentry"), event.Get("message")} {
		message = cmp.Or(message, fillIn(entry.Get("message").Str, entry.Get("params")), entry.Str)
	}
	exception := lastException(event)
	thrown := strings.Trim(exception.Get("type").Str+": "+exception.Get("value").String(), ": ")
	return cmp.Or(message, thrown, event.Get("title").Str)
}

// placeholder matches those of printf, of Python's %(name)s, and of .NET's and Java's {0}, {name} and {}.
var placeholder = regexp.MustCompile(`%%|%(?:\((\w+)\))?[-+#\d.]*l*[sdifrvxug@]|\{@?(\w*)(?::[^{}]*)?\}`)

// fillIn puts parameters, a list or a map, into a message's template.
func fillIn(template string, params gjson.Result) string {
	if params.Type != gjson.JSON {
		return template
	}
	var next, size int
	return placeholder.ReplaceAllStringFunc(template, func(mark string) string {
		if mark == "%%" {
			return "%"
		}
		groups := placeholder.FindStringSubmatch(mark)
		name := groups[1] + groups[2]
		if _, err := strconv.Atoi(name); err != nil && params.IsArray() {
			name, next = strconv.Itoa(next), next+1
		}
		// A template may name one long parameter many times.
		if size += len(params.Raw); size > 64*MaxReportBytes || !params.Get(name).Exists() {
			return mark
		}
		return fmt.Sprintf("%.1000s", params.Get(name).String())
	})
}

// lastException gives the outermost exception: Sentry lists causes first.
func lastException(event gjson.Result) gjson.Result {
	exceptions := first(event, "exception.values", "exception", `entries.#(type=="exception").data.values`).Array()
	if len(exceptions) == 0 {
		return gjson.Result{}
	}
	return exceptions[len(exceptions)-1]
}
