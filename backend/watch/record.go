package watch

import (
	"encoding/binary"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// record is an event packed into a string, at a fifth of an Event's size. It
// starts with the time and the step, so records sort by time and a repeated event
// equals its original. Each field that is set follows as tag, length and bytes.
type record string

const (
	timeSize   = 12
	headerSize = timeSize + 1
)

// The tags are part of a saved Watcher, so a new one goes last.
const (
	tagMatch byte = iota
	tagSession
	tagReason
	tagFingerprint
	tagIssuedAt
	tagExpiresAt
	tagActive
	tagTick
	tagState
	tagLiveState
	tagWhat
	tagPatch
	tagHarmful
	tagBy
	tagInferred
	tagFault
	tagAttributeName
	tagAttributeText
	tagAttributeNumber
	tagAttributeFlag
)

// pack appends an event's record to b. The player is left out.
func pack(b []byte, e *reconnect.Event) []byte {
	b = append(appendTime(b, e.At), byte(slices.Index(reconnect.Steps, e.Step)))
	b = putIfSet(b, tagMatch, e.Match)
	b = putIfSet(b, tagSession, e.Session)
	b = putIfSet(b, tagReason, e.Reason)
	b = putIfSet(b, tagFingerprint, e.Token.Fingerprint)
	b = putTime(b, tagIssuedAt, e.Token.IssuedAt)
	b = putTime(b, tagExpiresAt, e.Token.ExpiresAt)
	for _, id := range e.Active {
		b = put(b, tagActive, id)
	}
	if e.Tick != nil {
		b = putUint(b, tagTick, uint64(*e.Tick))
	}
	b = putIfSet(b, tagState, e.State)
	b = putIfSet(b, tagLiveState, e.LiveState)
	b = putIfSet(b, tagWhat, e.What)
	b = putIfSet(b, tagPatch, e.Patch)
	b = putIfSet(b, tagHarmful, flag(e.Harmful))
	b = putIfSet(b, tagBy, e.By)
	b = putIfSet(b, tagInferred, flag(e.Inferred))
	b = putIfSet(b, tagFault, e.Fault)
	return packAttributes(b, e.Attributes)
}

func packAttributes(b []byte, attributes reconnect.Attributes) []byte {
	if len(attributes) == 0 {
		return b
	}
	for _, name := range slices.Sorted(maps.Keys(attributes)) {
		b = put(b, tagAttributeName, name)
		switch value := attributes[name].(type) {
		case string:
			b = put(b, tagAttributeText, value)
		case float64:
			b = putUint(b, tagAttributeNumber, math.Float64bits(value))
		case bool:
			b = put(b, tagAttributeFlag, flag(value))
		}
	}
	return b
}

func (r record) at() time.Time { return readTime(string(r)) }

func (r record) step() reconnect.Step { return reconnect.Steps[r[timeSize]] }

func (r record) unpack() reconnect.Event {
	e := reconnect.Event{At: r.at(), Step: r.step()}
	var attribute string
	for rest := string(r[headerSize:]); rest != ""; {
		length, width := binary.Uvarint([]byte(rest[1:min(len(rest), 1+binary.MaxVarintLen32)]))
		tag, value := rest[0], rest[1+width:][:length]
		rest = rest[1+width+len(value):]
		switch tag {
		case tagMatch:
			e.Match = value
		case tagSession:
			e.Session = value
		case tagReason:
			e.Reason = reconnect.Reason(value)
		case tagFingerprint:
			e.Token.Fingerprint = value
		case tagIssuedAt:
			e.Token.IssuedAt = readTime(value)
		case tagExpiresAt:
			e.Token.ExpiresAt = readTime(value)
		case tagActive:
			e.Active = append(e.Active, value)
		case tagTick:
			e.Tick = new(int64(readUint(value)))
		case tagState:
			e.State = []byte(value)
		case tagLiveState:
			e.LiveState = []byte(value)
		case tagWhat:
			e.What = value
		case tagPatch:
			e.Patch = []byte(value)
		case tagHarmful:
			e.Harmful = true
		case tagBy:
			e.By = reconnect.Witness(value)
		case tagInferred:
			e.Inferred = true
		case tagFault:
			e.Fault = value
		case tagAttributeName:
			if attribute = value; e.Attributes == nil {
				e.Attributes = reconnect.Attributes{}
			}
		case tagAttributeText:
			e.Attributes[attribute] = value
		case tagAttributeNumber:
			e.Attributes[attribute] = math.Float64frombits(readUint(value))
		case tagAttributeFlag:
			e.Attributes[attribute] = value != ""
		}
	}
	return e
}

func put[T ~string | ~[]byte](b []byte, tag byte, value T) []byte {
	return append(binary.AppendUvarint(append(b, tag), uint64(len(value))), value...)
}

func putIfSet[T ~string | ~[]byte](b []byte, tag byte, value T) []byte {
	if len(value) == 0 {
		return b
	}
	return put(b, tag, value)
}

func putUint(b []byte, tag byte, value uint64) []byte {
	return binary.BigEndian.AppendUint64(append(b, tag, 8), value)
}

func putTime(b []byte, tag byte, t time.Time) []byte {
	if t.IsZero() {
		return b
	}
	return appendTime(append(b, tag, timeSize), t)
}

// appendTime flips the sign bit, so that the bytes sort as the times do.
func appendTime(b []byte, t time.Time) []byte {
	return binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint64(b, uint64(t.Unix())^1<<63), uint32(t.Nanosecond()))
}

func readTime(s string) time.Time {
	return time.Unix(int64(readUint(s)^1<<63), int64(binary.BigEndian.Uint32([]byte(s[8:timeSize])))).UTC()
}

func readUint(s string) uint64 { return binary.BigEndian.Uint64([]byte(s[:8])) }

func flag(set bool) string {
	if set {
		return "1"
	}
	return ""
}
