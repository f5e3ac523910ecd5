package ingest

import (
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
	row.Report, row.Err = f.report(record)
	return row, nil
}

func (f jsonFile) report(record string) (reconnect.Report, error) {
	object, err := parseObject(record, MaxBatchBytes)
	if err != nil {
		return reconnect.Report{}, err
	}
	if !utf8.ValidString(record) {
		return reconnect.Report{}, invalid("not UTF-8 text: save the file as UTF-8")
	}
	id, findings := object.Get("id"), object.Get("findings")
	exported := id.Exists() && findings.IsArray()
	// What Rejoin added to a report must not keep it from coming back.
	if !exported && len(record) > MaxReportBytes {
		return reconnect.Report{}, overSize(MaxReportBytes)
	}
	d := decoder{locale: f.locale}
	if !exported && isSentryEvent(object) {
		return d.sentryReport(object, gjson.Result{})
	}
	report := reconnect.Report{Kind: reconnect.Filed}
	if err := d.setFields(&report, object); err != nil {
		return report, err
	}
	err = eachField(object, func(name string, value gjson.Result) error {
		return setTrustedField(&report, snakeCase(name), value, exported)
	})
	if err == nil && exported && len(report.Timeline) == 0 {
		if err = json.Unmarshal([]byte(findings.Raw), &report.Findings); err != nil {
			err = invalid("findings: %v", err)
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
