package ingest

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const attachmentName = "reconnect.json"

// Envelope is what a Sentry SDK sends, cut down to the items that make a report.
type Envelope struct {
	EventID string // without dashes; may be empty
	Key     string // from the DSN in its header, if it has one

	event, attachment string
}

// OpenEnvelope splits an envelope into its items without reading their payloads.
func OpenEnvelope(data []byte) (Envelope, error) {
	if len(data) > MaxBatchBytes {
		return Envelope{}, overSize(MaxBatchBytes)
	}
	line, rest, _ := strings.Cut(string(data), "\n")
	header, err := parseObject(line, MaxReportBytes)
	if err != nil {
		return Envelope{}, fmt.Errorf("the envelope's header: %w", err)
	}
	envelope := Envelope{EventID: strings.ReplaceAll(header.Get("event_id").Str, "-", "")}
	if dsn, err := url.Parse(header.Get("dsn").Str); err == nil {
		envelope.Key = dsn.User.Username()
	}
	for number := 1; ; number++ {
		if rest = strings.TrimLeft(rest, "\r\n"); rest == "" {
			return envelope, nil
		}
		var payload string
		if header, payload, rest, err = cutItem(rest); err != nil {
			return envelope, fmt.Errorf("item %d of the envelope: %w", number, err)
		}
		switch kind := header.Get("type").Str; {
		case kind == "event" || kind == "feedback":
			envelope.event = payload
		case kind == "attachment" && header.Get("filename").Str == attachmentName:
			envelope.attachment = payload
		}
	}
}

func cutItem(items string) (header gjson.Result, payload, rest string, err error) {
	line, rest, _ := strings.Cut(items, "\n")
	if header, err = parseObject(line, MaxReportBytes); err != nil {
		return header, "", "", err
	}
	length := header.Get("length")
	if length.Type != gjson.Number {
		payload, rest, _ = strings.Cut(rest, "\n")
		return header, payload, rest, nil
	}
	if length.Num < 0 || length.Num > float64(len(rest)) {
		return header, "", "", invalid("its length is %.20s, but %d bytes follow", length.Raw, len(rest))
	}
	return header, rest[:length.Int()], rest[length.Int():], nil
}

// HasReport is false for an envelope of sessions, traces, logs and the like.
func (e Envelope) HasReport() bool {
	return e.event != "" || e.attachment != ""
}

// Report reads the envelope's event and attachment as one filed report.
func (e Envelope) Report() (reconnect.Report, error) {
	var event, attachment gjson.Result
	var err error
	if e.event != "" {
		if event, err = parseObject(e.event, MaxReportBytes); err != nil {
			return reconnect.Report{}, fmt.Errorf("the event: %w", err)
		}
	}
	if e.attachment != "" {
		if attachment, err = parseBytes([]byte(e.attachment)); err != nil {
			return reconnect.Report{}, fmt.Errorf("%s: %w", attachmentName, err)
		}
	}
	return new(decoder).sentryReport(event, attachment)
}
