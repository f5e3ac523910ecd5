package ingest

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"mime/multipart"
	"strings"

	"github.com/tidwall/gjson"
	"github.com/tidwall/sjson"
	"github.com/tinylib/msgp/msgp"
)

// MaxDumpBytes is the most that a crash handler may upload. Only the event in it is kept in memory.
const MaxDumpBytes = 256 << 20

// OpenDump reads a crash handler's form for the event that goes with the dump, and drops the dump.
// Crashpad sends the event as MessagePack; other handlers as JSON in "sentry", or as fields
// such as "sentry[tags][match]".
func OpenDump(body io.Reader, boundary string) (Envelope, error) {
	envelope := Envelope{hasDump: true, event: "{}"}
	if boundary == "" {
		return envelope, invalid("a minidump must come in a multipart form, with the event that says whose it is")
	}
	form := multipart.NewReader(body, boundary)
	for kept := 0; ; {
		part, err := form.NextPart()
		if errors.Is(err, io.EOF) {
			envelope.EventID = eventID(gjson.Parse(envelope.event))
			return envelope, nil
		}
		if err != nil {
			return envelope, invalid("the form cannot be read: %w", err)
		}
		name := part.FormName()
		isAttachment := part.FileName() == attachmentName
		if !isAttachment && name != "__sentry-event" && name != "sentry" && !strings.HasPrefix(name, "sentry[") {
			continue
		}
		value, err := io.ReadAll(io.LimitReader(part, MaxReportBytes+1))
		// A field costs a copy of the event so far, so it counts for more than its own size.
		if kept += max(len(value), 4<<10); kept > MaxReportBytes {
			return envelope, fmt.Errorf("the event: %w", overSize(MaxReportBytes))
		}
		switch {
		case err != nil:
		case isAttachment:
			envelope.attachment = string(value)
		case name == "__sentry-event" && len(value) > 0:
			var event bytes.Buffer
			_, err = msgp.UnmarshalAsJSON(&event, value)
			envelope.event = event.String()
		case name == "sentry":
			envelope.event = string(value)
		case strings.HasPrefix(name, "sentry["):
			path := strings.NewReplacer(".", `\.`, "][", ".:", "]", "").Replace(strings.TrimPrefix(name, "sentry["))
			envelope.event, err = sjson.Set(envelope.event, ":"+path, string(value))
		}
		if err != nil {
			return envelope, invalid("%.64s: %w", name, err)
		}
	}
}
