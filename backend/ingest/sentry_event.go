package ingest

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// isSentryEvent tells an event downloaded from Sentry from a row of analytics,
// which may have an event_id too.
func isSentryEvent(object gjson.Result) bool {
	return first(object, "event_id", "eventID").Exists() &&
		first(object, "contexts", "sdk", "tags", "logentry", "exception", "level").Exists() &&
		!first(object, "outcome", "timeline").Exists()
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

// sentryReport makes a filed report of a Sentry event or feedback. The report's
// own fields, in the reconnect context or the attachment, win over Sentry's.
func (d *decoder) sentryReport(event, attachment gjson.Result) (reconnect.Report, error) {
	report := reconnect.Report{Kind: reconnect.Filed}
	if err := d.setSentryFields(&report, event); err != nil {
		return report, err
	}
	if context := event.Get("contexts.reconnect"); context.Exists() {
		if err := d.setFields(&report, context); err != nil {
			return report, fmt.Errorf("contexts.reconnect: %w", err)
		}
		delete(report.Attributes, "type") // Sentry stamps every context with one
	}
	if attachment.Exists() {
		if err := d.setFields(&report, attachment); err != nil {
			return report, fmt.Errorf("%s: %w", attachmentName, err)
		}
	}
	if len(report.Timeline) == 0 && report.Outcome == "" {
		markCrash(&report, event)
	}
	return d.finish(report)
}

func (d *decoder) setSentryFields(report *reconnect.Report, event gjson.Result) error {
	for _, field := range []struct {
		name  string
		value gjson.Result
	}{
		{"client_id", stringValue(strings.ReplaceAll(first(event, "event_id", "eventID").String(), "-", ""))},
		{"at", first(event, "timestamp", "datetime", "dateCreated")},
		{"player", first(event, "user.id", "user.username")},
		{"message", stringValue(sentryMessage(event))},
		{"user", stringValue(first(event, "user.username", "user.id").String())},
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
	message := first(event, "contexts.feedback.message", "logentry.formatted", "message.formatted", "logentry.message", "message.message", "message")
	exception := lastException(event)
	thrown := strings.Trim(exception.Get("type").Str+": "+exception.Get("value").Str, ": ")
	return cmp.Or(message.Str, thrown, event.Get("title").Str)
}

// lastException gives the outermost exception: Sentry lists causes first.
func lastException(event gjson.Result) gjson.Result {
	exceptions := first(event, "exception.values", "exception", `entries.#(type=="exception").data.values`).Array()
	if len(exceptions) == 0 {
		return gjson.Result{}
	}
	return exceptions[len(exceptions)-1]
}

// markCrash makes an exception or a fatal event a crash report. It is not a
// drop itself, but may explain the drops of the match that it names.
func markCrash(report *reconnect.Report, event gjson.Result) {
	if !lastException(event).Exists() && event.Get("level").Str != "fatal" {
		return
	}
	if report.Attributes == nil {
		report.Attributes = reconnect.Attributes{}
	}
	report.Attributes["crash"] = true
	if report.Match != "" && report.Player == "" {
		report.Outcome, report.Reason = reconnect.OutcomeEnded, reconnect.ServerError
	}
}
