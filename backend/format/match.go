package format

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Match is what one line says by itself. It keeps nothing of the line's memory.
type Match struct {
	Rule    *Rule // the rule that matched, if one did
	Printed bool  // the line spells out an event: after REJOIN, or as JSON
	Typed   bool  // it has a REJOIN where a player could have typed it, and so gives nothing
	Err     error // why a line that matched gives nothing

	event   reconnect.Event
	name    string
	silence time.Duration
	stamp   stamp
}

// Known reports whether the format knows the line, and did not merely read its time.
func (m *Match) Known() bool { return m.Rule != nil || m.Printed }

// Match reads one line of a log, given without its line ending. It returns nil for
// a line that a Reader need not see.
func (f *Format) Match(line string) *Match {
	line = withoutColours(line)
	m := f.matchLine(line)
	if m == nil && f.Dateless() { // any line may be the only one to show that midnight has passed
		if at, err := f.stampOf(line); err == nil && at.found {
			return &Match{stamp: at}
		}
	}
	if m != nil && m.Err == nil && m.event.At.IsZero() && !m.Typed {
		m.stamp, m.Err = f.stampOf(line)
	}
	return m
}

func (f *Format) matchLine(line string) *Match {
	var message, object string
	split := false
	for _, rule := range f.Rules {
		// In JSON, an escape may hide the literal.
		if rule.From != "" || rule.match != nil && !strings.Contains(line, rule.match[0].literal) && !isEscapedJSON(line) {
			continue
		}
		if !split {
			if message, object, split = f.split(line); !split {
				return nil
			}
		}
		if fields, ok := rule.find(message, object); ok {
			return f.matched(rule, fields)
		}
	}
	return f.matchPrinted(line)
}

var colourCode = regexp.MustCompile(`\x1b\[[\d;]*[mK]`)

// withoutColours reads what a server printed for a terminal as it would have logged it.
func withoutColours(line string) string {
	if strings.IndexByte(line, '\x1b') < 0 {
		return line
	}
	return colourCode.ReplaceAllString(line, "")
}

func isEscapedJSON(line string) bool {
	return strings.HasPrefix(line, "{") && strings.Contains(line, `\`)
}

// split finds a line's message. A line that lacks the format's prefix, as in a stack trace, has none.
func (f *Format) split(line string) (message, object string, ok bool) {
	if strings.HasPrefix(line, "{") && strings.HasSuffix(strings.TrimSpace(line), "}") {
		return cmp.Or(messageOf(line), line), line, f.prefix == nil
	}
	if f.prefix == nil {
		return line, "", true
	}
	bounds := f.prefix.FindStringIndex(line)
	if bounds == nil {
		return "", "", false
	}
	return line[bounds[1]:], "", true
}

// Message gives the part of a line that rules are matched against, or false if it has none.
func (f *Format) Message(line string) (string, bool) {
	message, _, ok := f.split(withoutColours(line))
	return message, ok
}

// Zoned reports whether the format says which zone its times are in.
func (f *Format) Zoned() bool { return f.zone != nil }

// messageOf gives the text of a structured logger's line.
func messageOf(object string) string {
	for _, name := range []string{"msg", "message", "log"} {
		if value := gjson.Get(object, name); value.Type == gjson.String {
			return value.Str
		}
	}
	return ""
}

func (f *Format) matched(rule *Rule, found []ingest.Field) *Match {
	m := &Match{Rule: rule}
	if rule.Ignore {
		return m
	}
	fields := found[:0]
	for _, field := range found {
		switch written := field.Value.String(); {
		case field.Name == nameField:
			m.name = strings.Clone(written)
		case field.Name == silenceField:
			seconds, err := strconv.ParseFloat(written, 64)
			if err != nil || !(seconds >= 0 && seconds < 1e6) {
				m.Err = invalid("silence: %.40q is not a number of seconds", written)
				return m
			}
			m.silence = time.Duration(seconds * float64(time.Second)).Round(time.Millisecond)
		case field.Name == "reason":
			fields = append(fields, ingest.TextField(field.Name, f.reasonFor(written)))
		case strings.HasPrefix(field.Name, "attributes.") && secretName.MatchString(field.Name):
			fields = append(fields, ingest.TextField(field.Name, blank))
		case field.Value.Type == gjson.String && (field.Name == "what" || strings.HasPrefix(field.Name, "attributes.")):
			fields = append(fields, ingest.TextField(field.Name, WithoutSecrets(written)))
		default:
			fields = append(fields, field)
		}
	}
	m.event, m.Err = ingest.EventOf(fields)
	m.event.Step, m.event.Reason = cmp.Or(m.event.Step, rule.Step), cmp.Or(m.event.Reason, rule.reason)
	return m
}

// DescribesProtocol reports whether the format has rules for a game's own messages.
func (f *Format) DescribesProtocol() bool {
	return slices.ContainsFunc(f.Rules, func(rule *Rule) bool { return rule.From != "" })
}

// MayMatch reports false if no rule can match anything in what an end sent. Most of a
// game's messages are play, and looking for a rule's values is far quicker than parsing.
func (f *Format) MayMatch(from reconnect.Witness, sent []byte) bool {
	escaped := bytes.IndexByte(sent, '\\') >= 0
	rulesOut := func(c condition) bool { return !c.mayHold(sent) }
	return slices.ContainsFunc(f.Rules, func(rule *Rule) bool {
		return rule.From == from && (escaped || !slices.ContainsFunc(rule.conditions, rulesOut))
	})
}

// ReadMessage reads one message of a game's own protocol, sent by the client or the
// server. The event holds only the rule's step and reason and the fields that it
// found, with any token as a fingerprint. Its step is empty if the rule only names
// a player or a session. The rule is nil if none matched, or if it ignores the message.
func (f *Format) ReadMessage(from reconnect.Witness, message []byte) (reconnect.Event, *Rule, error) {
	text, object := string(message), ""
	if parsed := gjson.Parse(text); parsed.Type == gjson.JSON {
		object = parsed.Raw
	}
	for _, rule := range f.Rules {
		if rule.From != from {
			continue
		}
		fields, ok := rule.find(text, object)
		if !ok {
			continue
		}
		if rule.Ignore {
			break
		}
		m := f.matched(rule, fields)
		if m.Err != nil {
			return reconnect.Event{}, rule, fmt.Errorf("rule %d: %w", rule.Number, m.Err)
		}
		return m.event, rule, nil
	}
	return reconnect.Event{}, nil, nil
}
