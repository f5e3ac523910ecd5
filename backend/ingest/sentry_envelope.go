package ingest

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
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
	comment           string // a user_report, which is how older SDKs send feedback
	isFeedback        bool
	hasDump           bool
}

// itemTypes lists what an envelope may start with.
var itemTypes = []string{
	"event", "feedback", "user_report", "attachment", "transaction", "session", "sessions", "client_report", "check_in",
	"log", "span", "profile", "replay_event",
}

// BareEvent is the envelope of an event that came by itself, as older SDKs send it.
func BareEvent(data []byte) (Envelope, error) {
	event, err := parseBytes(data)
	return Envelope{event: event.Raw, EventID: eventID(event)}, err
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
	envelope := Envelope{EventID: eventID(header)}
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
			envelope.event, envelope.isFeedback = payload, kind == "feedback"
		case kind == "user_report":
			envelope.comment = payload
		case kind == "attachment" && header.Get("attachment_type").Str == "event.minidump":
			envelope.hasDump = true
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
	return e.event != "" || e.attachment != "" || e.comment != "" || e.hasDump
}

// Report reads the envelope's event and attachment as one filed report.
func (e Envelope) Report() (reconnect.Report, error) {
	parts := sentryParts{id: e.EventID, isFeedback: e.isFeedback, hasDump: e.hasDump}
	var err error
	if e.comment != "" {
		if parts.comment, err = parseObject(e.comment, MaxReportBytes); err != nil {
			return reconnect.Report{}, fmt.Errorf("the user report: %w", err)
		}
	}
	if e.event != "" {
		if parts.event, err = parseObject(e.event, MaxReportBytes); err != nil {
			return reconnect.Report{}, fmt.Errorf("the event: %w", err)
		}
	}
	if e.attachment != "" {
		if parts.attachment, err = parseBytes([]byte(e.attachment)); err != nil {
			return reconnect.Report{}, fmt.Errorf("%s: %w", attachmentName, err)
		}
	}
	return new(decoder).sentryReport(parts)
}

// envelopeFile is an envelope that an SDK has saved. It has one row, or none.
type envelopeFile struct{ text *bufio.Reader }

func (f envelopeFile) next() (Row, error) {
	data, err := io.ReadAll(io.LimitReader(f.text, MaxBatchBytes+1))
	if err != nil || len(data) == 0 {
		return Row{}, cmp.Or(err, io.EOF)
	}
	envelope, err := OpenEnvelope(data)
	if err != nil {
		return Row{}, err
	}
	if !envelope.HasReport() {
		return Row{}, invalid("the envelope has no event and no feedback")
	}
	row := Row{Line: 1}
	row.Report, row.Err = envelope.Report()
	return row, nil
}
