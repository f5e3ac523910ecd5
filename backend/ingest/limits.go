package ingest

import (
	"encoding/json"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// The limits on size, in bytes after decompression.
const (
	MaxReportBytes = 1 << 20 // one report or one event
	MaxBatchBytes  = 8 << 20 // a batch of events or a Sentry envelope
)

const (
	maxNesting        = 64
	maxTimeline       = 10_000
	maxAttributes     = 100
	maxListItems      = 100 // active sessions, ignored paths
	maxNameBytes      = 256 // an id, a reason, an attribute's name
	maxAttributeBytes = 4096
	maxTokenBytes     = 8192
)

func invalid(format string, args ...any) error {
	return reconnect.Errorf(reconnect.ErrInvalid, format, args...)
}

func tooLarge(format string, args ...any) error {
	return reconnect.Errorf(reconnect.ErrTooLarge, format, args...)
}

func overSize(limit int) error {
	return tooLarge("larger than the limit of %s", humanize.IBytes(uint64(limit)))
}

// parseObject checks that text is one JSON object within the limits.
func parseObject(text string, limit int) (gjson.Result, error) {
	if len(text) > limit {
		return gjson.Result{}, overSize(limit)
	}
	// Validation recurses, so the depth is checked first.
	if tooDeep(text) {
		return gjson.Result{}, invalid("nested deeper than the limit of %d levels", maxNesting)
	}
	if !gjson.Valid(text) {
		if text = NullNonFinite(text); !gjson.Valid(text) {
			return gjson.Result{}, invalid("not valid JSON: %v", json.Unmarshal([]byte(text), new(json.RawMessage)))
		}
	}
	object := gjson.Parse(text)
	if !object.IsObject() {
		return gjson.Result{}, invalid("expected a JSON object, not %s", typeOf(object))
	}
	return object, nil
}

func tooDeep(text string) bool {
	if strings.Count(text, "{")+strings.Count(text, "[") <= maxNesting {
		return false
	}
	var position brackets
	for i := range len(text) {
		if position.advance(text[i]); position.depth > maxNesting {
			return true
		}
	}
	return false
}
