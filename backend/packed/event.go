// Package packed is the compact form in which events are stored. It takes a
// fifth of an Event's memory, and is several times quicker than JSON to write
// and to read.
package packed

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Event is one packed event. It starts with the time and the step, so Events sort
// by time and a repeated one equals its original. Each field that is set follows
// as tag, length and bytes.
type Event string

const (
	timeSize   = 12
	headerSize = timeSize + 1
)

// The numbers of the tags and of the steps are stored, so they never change.
const (
	tagMatch           = 0
	tagSession         = 1
	tagReason          = 2
	tagFingerprint     = 3
	tagIssuedAt        = 4
	tagExpiresAt       = 5
	tagActive          = 6
	tagTick            = 7
	tagState           = 8
	tagLiveState       = 9
	tagWhat            = 10
	tagPatch           = 11
	tagHarmful         = 12
	tagBy              = 13
	tagInferred        = 14
	tagFault           = 15
	tagAttributeName   = 16
	tagAttributeText   = 17
	tagAttributeNumber = 18
	tagAttributeFlag   = 19
	tagSlot            = 20
	tagNode            = 21
	tagGrace           = 22
	tagSeq             = 23
	tagCount           = 24
	tagFaultID         = 30
)

var steps = []reconnect.Step{
	0:  reconnect.Joined,
	1:  reconnect.TokenIssued,
	2:  reconnect.Dropped,
	3:  reconnect.Detected,
	4:  reconnect.Held,
	5:  reconnect.Changed,
	6:  reconnect.Attempted,
	7:  reconnect.Accepted,
	8:  reconnect.Refused,
	9:  reconnect.Restored,
	10: reconnect.Synced,
	11: reconnect.Closed,
	12: reconnect.Released,
	13: reconnect.Playing,
	14: reconnect.Stalled,
	15: reconnect.Failed,
	16: reconnect.Suspended,
	17: reconnect.Woke,
	18: reconnect.GaveUp,
	19: reconnect.Returned,
}

// Pack packs an event. The player is left out, and the step must be a known one.
func Pack(e *reconnect.Event) Event {
	const usualSize = 256
	return Event(Append(make([]byte, 0, usualSize), e))
}

// Append is Pack onto b.
func Append(b []byte, e *reconnect.Event) []byte {
	b = append(appendTime(b, e.At), byte(slices.Index(steps, e.Step)))
	b = putIfSet(b, tagMatch, e.Match)
	b = putIfSet(b, tagSession, e.Session)
	b = putIfSet(b, tagReason, e.Reason)
	b = putIfSet(b, tagFingerprint, e.Token.Fingerprint)
	b = putTime(b, tagIssuedAt, e.Token.IssuedAt)
	b = putTime(b, tagExpiresAt, e.Token.ExpiresAt)
	for _, id := range e.Active {
		b = put(b, tagActive, id)
	}
	b = putNumber(b, tagTick, e.Tick)
	b = putIfSet(b, tagState, e.State)
	b = putIfSet(b, tagLiveState, e.LiveState)
	b = putIfSet(b, tagWhat, e.What)
	b = putIfSet(b, tagPatch, e.Patch)
	b = putIfSet(b, tagHarmful, flag(e.Harmful))
	b = putIfSet(b, tagBy, e.By)
	b = putIfSet(b, tagInferred, flag(e.Inferred))
	b = putIfSet(b, tagFault, e.Fault)
	for _, id := range e.FaultIDs {
		b = put(b, tagFaultID, id)
	}
	b = putIfSet(b, tagSlot, e.Slot)
	b = putIfSet(b, tagNode, e.Node)
	if e.Grace != 0 {
		b = putUint(b, tagGrace, uint64(e.Grace))
	}
	b = putNumber(b, tagSeq, e.Seq)
	b = putNumber(b, tagCount, e.Count)
	return AppendAttributes(b, e.Attributes)
}

// AppendAttributes packs attributes onto b, in the order of their names.
func AppendAttributes(b []byte, attributes reconnect.Attributes) []byte {
	if len(attributes) == 0 {
		return b
	}
	for _, name := range attributes.SortedNames(make([]string, 0, 16)) {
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

// Header is the time and the step alone. It sorts before the Events that have it.
func (r Event) Header() Event { return r[:headerSize] }

// At is the event's time.
func (r Event) At() time.Time { return readTime(string(r)) }

// Step is the event's step.
func (r Event) Step() reconnect.Step { return steps[r[timeSize]] }

// Fingerprint is that of the event's token, if it has one.
func (r Event) Fingerprint() string {
	fingerprint, _ := r.find(tagFingerprint)
	return fingerprint
}

// HasContents reports whether the event holds a state or any other free text.
func (r Event) HasContents() bool {
	_, found := r.find(tagState, tagLiveState, tagWhat, tagPatch, tagAttributeName)
	return found
}

// Attribute is reconnect.Attributes.Text of the event's attributes. The text shares no memory with the event.
func (r Event) Attribute(name string) string {
	for rest := string(r[headerSize:]); rest != ""; {
		tag, value, after := cutField(rest)
		if tag == tagAttributeName && value == name {
			_, _, others := cutField(after)
			return strings.Clone(unpackAttributes(rest[:len(rest)-len(others)]).Text(name))
		}
		rest = after
	}
	return ""
}

func (r Event) find(tags ...byte) (value string, found bool) {
	for rest := string(r[headerSize:]); rest != ""; {
		var tag byte
		if tag, value, rest = cutField(rest); slices.Contains(tags, tag) {
			return value, true
		}
	}
	return "", false
}

// Unpack gives the event back. Its strings share r's memory.
func (r Event) Unpack() (e reconnect.Event) {
	r.UnpackInto(&e)
	return e
}

// UnpackInto is Unpack into a zero event, which spares a copy.
func (r Event) UnpackInto(e *reconnect.Event) {
	e.At, e.Step = r.At(), r.Step()
	for rest := string(r[headerSize:]); rest != ""; {
		tag, value, after := cutField(rest)
		if tag == tagAttributeName { // they come last
			e.Attributes = unpackAttributes(rest)
			break
		}
		rest = after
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
		case tagFaultID:
			e.FaultIDs = append(e.FaultIDs, value)
		case tagSlot:
			e.Slot = value
		case tagNode:
			e.Node = value
		case tagGrace:
			e.Grace = reconnect.Millis(readUint(value))
		case tagSeq:
			e.Seq = new(int64(readUint(value)))
		case tagCount:
			e.Count = new(int64(readUint(value)))
		}
	}
}

func unpackAttributes(fields string) reconnect.Attributes {
	attributes := reconnect.Attributes{}
	for name := ""; fields != ""; {
		tag, value, rest := cutField(fields)
		switch fields = rest; tag {
		case tagAttributeName:
			name = value
		case tagAttributeText:
			attributes[name] = value
		case tagAttributeNumber:
			attributes[name] = math.Float64frombits(readUint(value))
		case tagAttributeFlag:
			attributes[name] = value != ""
		}
	}
	return attributes
}
