package ingest

import (
	"cmp"
	"io"
	"slices"

	"github.com/tidwall/gjson"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Report reads one filed report from JSON. What Rejoin derives (id, kind,
// slot_held, findings, promises) is never taken from the sender. Source is as the sender
// gave it, for the caller to check.
func Report(data []byte) (reconnect.Report, error) {
	object, err := parseBytes(data)
	if err != nil {
		return reconnect.Report{}, err
	}
	var d decoder
	report := reconnect.Report{Kind: reconnect.Filed}
	if err := d.setFields(&report, object); err != nil {
		return reconnect.Report{}, err
	}
	return d.finish(report)
}

func parseBytes(data []byte) (gjson.Result, error) {
	body, _, err := transform.String(toUTF8(), string(data))
	if err != nil {
		return gjson.Result{}, err
	}
	return parseObject(body, MaxReportBytes)
}

// toUTF8 reads UTF-8, or the encoding that a byte order mark names.
func toUTF8() transform.Transformer {
	return unicode.BOMOverride(transform.Nop)
}

// UTF8 gives a small file as UTF-8. Windows PowerShell saves a command's output as UTF-16.
func UTF8(file []byte) []byte {
	text, _, _ := transform.Bytes(toUTF8(), file) // it replaces what it cannot read
	return text
}

func asText(data io.Reader) io.Reader {
	return transform.NewReader(data, toUTF8())
}

// setFields fills a report from an object. A scalar field that is not a
// report's own becomes an attribute.
func (d *decoder) setFields(report *reconnect.Report, object gjson.Result) error {
	return d.eachNamed(object, isField, func(name string, value gjson.Result) error {
		own, err := d.setField(report, name, value)
		if own || value.Type == gjson.JSON {
			return err
		}
		return d.addAttribute(&report.Attributes, name, value)
	})
}

// isField reports whether a name is one of a report's own.
func isField(name string) bool {
	own, _ := new(decoder).setField(new(reconnect.Report), name, gjson.Result{})
	return own
}

// setField fills one field, and reports whether the name is a report's own.
func (d *decoder) setField(report *reconnect.Report, name string, value gjson.Result) (own bool, err error) {
	switch name {
	case "id", "kind", "slot_held", "findings", "promises": // derived
	case "client_id":
		report.ClientID, err = identifier(value)
	case "source":
		report.Source, err = identifier(value)
	case "player":
		report.Player, err = identifier(value)
	case "match":
		report.Match, err = identifier(value)
	case "message":
		report.Message, err = text(value, MaxReportBytes)
	case "attributes":
		err = d.addAttributes(&report.Attributes, "", value)
	case "token":
		_, err = d.token(value) // a report has no place for it, but its copies must go
	case "policy":
		err = eachField(value, func(name string, value gjson.Result) error {
			_, err := d.setTerm(&report.Policy, snakeCase(name), value)
			return err
		})
	case "at":
		report.At, err = d.moment(value)
	case "outcome":
		report.Outcome, err = oneOf(value, reconnect.Outcomes...)
	case "reason":
		report.Reason, err = reason(value)
	case "cause":
		report.Cause, err = reason(value)
	case "gap_ms":
		report.Gap, err = known(d.millis(value))
	case "noticed_ms":
		report.Noticed, err = known(d.millis(value))
	case "token_age_ms":
		report.TokenAge, err = known(d.millis(value))
	case "match_time_ms":
		report.MatchTime, err = known(d.millis(value))
	case "timeline":
		report.Timeline, err = list(value, maxTimeline, d.timelineEvent)
	case "changes_complete":
		report.ChangesComplete, err = flag(value)
	case "sends_synced":
		report.SendsSynced, err = flag(value)
	case "ignore_paths":
		report.IgnorePaths, err = list(value, maxListItems, identifier)
	case "match_size":
		report.MatchSize, err = d.count(value)
	case "dropped_together":
		report.DroppedTogether, err = d.count(value)
	case "mass_drop":
		report.MassDrop, err = d.massDrop(value)
	case "age_limit_ms":
		report.AgeLimit, err = d.millis(value)
	default:
		return d.setTerm(&report.Policy, name, value)
	}
	return true, err
}

func (d *decoder) massDrop(value gjson.Result) (mass reconnect.MassDrop, err error) {
	err = eachField(value, func(name string, value gjson.Result) (err error) {
		switch name {
		case "players":
			mass.Players, err = d.count(value)
		case "online":
			mass.Online, err = d.count(value)
		case "node":
			mass.Node, err = identifier(value)
		case "retries":
			mass.Retries, err = oneOf(value, reconnect.RetriesInStep, reconnect.RetriesSpread)
		}
		return err
	})
	return mass, err
}

func (d *decoder) setTerm(terms *reconnect.Terms, name string, value gjson.Result) (own bool, err error) {
	switch name {
	case "grace_ms":
		terms.Grace, err = d.grace(value)
	case "token_lifetime_ms":
		terms.TokenLifetime, err = d.millis(value)
	case "token_renew_ms":
		terms.TokenRenew, err = d.millis(value)
	case "heartbeat_timeout_ms":
		terms.HeartbeatTimeout, err = d.millis(value)
	case "while_away":
		terms.WhileAway, err = oneOf(value, reconnect.Shielded, reconnect.Vulnerable)
	default:
		return false, nil
	}
	return true, err
}

// finish checks a report whose fields are all set, and rids it of secrets.
func (d *decoder) finish(report reconnect.Report) (reconnect.Report, error) {
	if len(report.Timeline) == 0 && report.Message == "" && report.Outcome == "" {
		return reconnect.Report{}, invalid(`a report needs a "timeline", a "message" or an "outcome"`)
	}
	for i := range report.Timeline {
		event := &report.Timeline[i]
		report.Player, report.Match = cmp.Or(report.Player, event.Player), cmp.Or(report.Match, event.Match)
		event.Player, event.Match = "", ""
	}
	slices.SortStableFunc(report.Timeline, func(a, b reconnect.Event) int { return a.At.Compare(b.At) })
	if len(d.secrets) > 0 {
		newScrubber(d.secrets).report(&report)
	}
	return report, nil
}
