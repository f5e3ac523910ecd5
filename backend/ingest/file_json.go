package ingest

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

type jsonFile struct {
	records *splitter
	locale  Locale
	events  bool
}

func (f jsonFile) next() (Row, error) {
	record, line, err := f.records.next()
	if errors.Is(err, io.EOF) && f.records.cutShort() {
		return Row{}, invalid("the file ends at line %d, before the ] that closes its list", line)
	}
	if err != nil {
		return Row{}, err
	}
	row := Row{Line: line}
	switch {
	case !utf8.ValidString(record) && len(record) <= MaxBatchBytes:
		row.Err = invalid("not UTF-8 text: save the file as UTF-8")
	case f.events:
		row.Event, row.Err = known(f.event(record))
	default:
		row.Report, row.Err = f.report(record)
		row.DateOnly = f.locale.isMidnight(row.Report.At)
	}
	return row, nil
}

func (f jsonFile) event(record string) (reconnect.Event, error) {
	d := decoder{locale: f.locale, inFile: true}
	event, err := d.streamEvent(record)
	if err = cmp.Or(err, checkFileEvent(event)); err != nil {
		return event, err
	}
	return d.eventWith(event, nil)
}

func (f jsonFile) report(record string) (reconnect.Report, error) {
	if len(record) > MaxBatchBytes {
		return reconnect.Report{}, overSize(MaxReportBytes)
	}
	object, err := parseObject(record, MaxBatchBytes)
	if err != nil {
		return reconnect.Report{}, err
	}
	id, findings := object.Get("id"), object.Get("findings")
	exported := id.Exists() && findings.IsArray()
	// What Rejoin added to a report must not keep it from coming back.
	if !exported && len(record) > MaxReportBytes {
		return reconnect.Report{}, overSize(MaxReportBytes)
	}
	d := decoder{locale: f.locale, inFile: true}
	if !exported && isSentryEvent(object) {
		return d.sentryReport(sentryParts{event: object})
	}
	report := reconnect.Report{Kind: reconnect.Filed}
	if err := d.setFields(&report, object); err != nil {
		return report, err
	}
	err = eachField(object, func(name string, value gjson.Result) error {
		if name = snakeCase(name); name == "id" && !exported && value.Type != gjson.JSON {
			return d.addAttribute(&report.Attributes, name, stringValue(cmp.Or(value.Str, value.Raw)))
		}
		return setTrustedField(&report, name, value, exported)
	})
	if err == nil && exported && len(report.Timeline) == 0 {
		if err = json.Unmarshal([]byte(findings.Raw), &report.Findings); err != nil {
			err = invalid("findings: %v", err)
		}
		for _, promise := range reconnect.AllPromises {
			switch standing := reconnect.Standing(object.Get("promises").Get(string(promise)).Str); standing {
			case reconnect.Kept, reconnect.Broken, reconnect.Unproven:
				report.Promises.Set(promise, standing)
			}
		}
	}
	if err != nil {
		return report, err
	}
	return d.finish(report)
}

// setTrustedField fills the fields that a file may give and a sender may not.
func setTrustedField(report *reconnect.Report, name string, value gjson.Result, exported bool) (err error) {
	switch {
	case name == "kind":
		report.Kind, err = oneOf(value, reconnect.Capture, reconnect.Filed)
	case name == "id" && exported:
		report.ID, err = identifier(value)
	case name == "slot_held" && exported:
		report.SlotHeld, err = known(flag(value))
	}
	return err
}
