package protocol

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/gorilla/websocket"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Format is a game's own protocol, as the rules of a format file describe it. It
// is in no table, since there is one for each file.
const Format Name = "format"

// Choose reads what a flag says: a protocol's name, or the path of a format file,
// whose text it then gives. It must never be given a request's words.
func Choose(nameOrPath string) (name Name, rules string, err error) {
	if !slices.Contains([]string{".yaml", ".yml"}, strings.ToLower(filepath.Ext(nameOrPath))) {
		return Name(nameOrPath), "", nil
	}
	text, err := os.ReadFile(nameOrPath)
	if err != nil {
		return "", "", invalid("cannot read the format file: %w", err)
	}
	return Format, string(ingest.UTF8(text)), nil
}

// OfFormat makes a protocol of a format file's text.
func OfFormat(rules string, transport Transport) (*Protocol, error) {
	parsed, err := format.Parse([]byte(rules))
	if err != nil {
		return nil, fmt.Errorf("the format file: %w", err)
	}
	has := func(from reconnect.Witness, steps ...reconnect.Step) bool {
		return slices.ContainsFunc(parsed.Rules, func(r *format.Rule) bool {
			return r.From == from && slices.Contains(steps, r.Step)
		})
	}
	if !has(reconnect.ByServer, reconnect.Joined, reconnect.Accepted, reconnect.Returned) {
		return nil, invalid(`the format file needs a rule for the message that lets a player in, ` +
			`with "from: server" and "step: joined"`)
	}
	own := &ownProtocol{
		Format:      parsed,
		asks:        has(reconnect.ByClient, reconnect.Joined, reconnect.Attempted),
		showsResume: has(reconnect.ByServer, reconnect.Accepted),
	}
	if has(reconnect.ByClient, reconnect.Synced) {
		own.syncedBy = Ack
	} else if has(reconnect.ByServer, reconnect.Restored) {
		own.syncedBy = Snapshot
	}
	return &Protocol{
		Name: Format, Title: parsed.Name, Summary: parsed.About, Transport: transport, ShowsResume: own.showsResume,
		Follows:   func(r *http.Request) bool { return websocket.IsWebSocketUpgrade(r) || AsksForEvents(r) },
		NewReader: func() Reader { return &formatReader{ownProtocol: own} },
	}, nil
}

// ownProtocol is a format, and what its rules show of the handshake.
type ownProtocol struct {
	*format.Format
	asks        bool // a message of the client's asks to be let in; otherwise connecting does
	showsResume bool
	syncedBy    Meaning
}

type formatReader struct {
	*ownProtocol
	greeted, in bool
	unfinished  [2][]byte // the start of an object whose end a TCP stream has yet to bring
}

func (*formatReader) Peek(fault.End) int { return Whole }

func (f *formatReader) Read(m Message) (signs []Sign) {
	if !f.asks && !f.greeted {
		f.greeted, signs = true, []Sign{{Says: Hello}}
	}
	if m.Kind == Response && m.Status >= http.StatusMultipleChoices {
		return append(signs, Sign{Says: Refusal, Reason: reconnect.Reason(fmt.Sprint("http_", m.Status))})
	}
	from := reconnect.ByClient
	if m.FromServer() {
		from = reconnect.ByServer
	}
	for _, message := range f.messages(from, m) {
		if event, rule, err := f.ReadMessage(from, message); err != nil {
			signs = append(signs, Sign{Says: Misread, Reason: withoutValues(err)})
		} else if rule != nil {
			signs = append(signs, f.signOf(event, rule))
		}
	}
	if m.Kind == Datagram && f.in {
		signs = append(signs, Sign{Says: Traffic})
	}
	return signs
}

var quotedValue = regexp.MustCompile(`: "(\\.|[^"\\])*"`)

// withoutValues keeps what a message held, which may be a secret, out of the tap's health.
func withoutValues(err error) reconnect.Reason {
	return reconnect.Reason(quotedValue.ReplaceAllString(err.Error(), ": its value"))
}

func (f *formatReader) signOf(event reconnect.Event, rule *format.Rule) Sign {
	sign := Sign{Player: event.Player, Match: event.Match, Token: event.Token, Reason: event.Reason, Slot: event.Slot}
	switch step, fromServer := event.Step, rule.From == reconnect.ByServer; {
	case step == "":
		sign.Says = Identity
	case !fromServer && (step == reconnect.Joined || step == reconnect.Attempted):
		sign.Says, sign.Resumes = Hello, step == reconnect.Attempted
	case !fromServer && step == reconnect.Synced:
		sign.Says = Ack
	case fromServer && (step == reconnect.Joined || step == reconnect.Accepted || step == reconnect.Returned):
		f.in = true
		sign.Says, sign.SyncedBy, sign.Entry = Welcome, f.syncedBy, f.entryOf(step, rule)
		if event.State != nil {
			sign.Event = &reconnect.Event{Step: reconnect.Restored, State: event.State, Tick: event.Tick}
		}
	case fromServer && step == reconnect.Refused:
		sign.Says, sign.Reason = Refusal, cmp.Or(event.Reason, "refused")
	case fromServer && step == reconnect.TokenIssued:
		sign.Says = Renewal
	case fromServer && step == reconnect.Restored:
		sign.Says, sign.Event = Snapshot, &event
	case step == reconnect.Closed || step == reconnect.Released:
		f.in, sign.Says = false, Bye
		if !fromServer {
			sign.Reason = cmp.Or(event.Reason, reconnect.Left)
		}
	default:
		sign = Sign{Says: Told, Event: &event}
	}
	return sign
}

// entryOf takes a join for a new slot only where a resume would have looked different.
func (f *formatReader) entryOf(step reconnect.Step, rule *format.Rule) Entry {
	switch {
	case step == reconnect.Accepted:
		return Resumed
	case step == reconnect.Joined && (rule.NewSlot || f.showsResume):
		return Fresh
	default:
		return Unsure
	}
}

// messages gives the JSON objects in what an end sent, whatever lengths, types or line
// ends stand between them. With no object in it, the whole is one message.
func (f *formatReader) messages(from reconnect.Witness, m Message) (found [][]byte) {
	if m.Kind != Chunk && !f.MayMatch(from, m.Data) { // a chunk may hold only part of a message
		return nil
	}
	if m.Kind != Chunk && gjson.ValidBytes(m.Data) {
		return [][]byte{m.Data}
	}
	data := m.Data
	if kept := f.unfinished[m.From]; kept != nil {
		data, f.unfinished[m.From] = append(kept, data...), nil
	}
	for start := bytes.IndexByte(data, '{'); start >= 0; start = bytes.IndexByte(data, '{') {
		data = data[start:]
		var object json.RawMessage
		switch err := json.NewDecoder(bytes.NewReader(data)).Decode(&object); {
		case err == nil:
			found, data = append(found, object), data[len(object):]
		case errors.Is(err, io.ErrUnexpectedEOF):
			if m.Kind == Chunk && len(data) < Whole {
				f.unfinished[m.From] = bytes.Clone(data)
			}
			return found
		default:
			data = data[readBefore(err):]
		}
	}
	if found == nil && m.Kind != Chunk && len(m.Data) > 0 {
		return [][]byte{m.Data}
	}
	return found
}

// readBefore is how much of what was no JSON can be passed over, so that no byte is read many times.
func readBefore(err error) int64 {
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		return max(syntax.Offset-1, 1)
	}
	return 1
}
