package protocol

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/fault"
)

// A recording is real traffic, with the signs that it must give. testdata/recorded/README.md has the notation.
type recording struct {
	name     string
	protocol Name
	lines    []recordedLine
}

type recordedLine struct {
	number  int
	opens   bool // it is the first of a connection
	message Message
	want    string
}

func recordings(tb testing.TB) (all []recording) {
	tb.Helper()
	paths, err := filepath.Glob("testdata/recorded/*.txt")
	require.NoError(tb, err)
	require.NotEmpty(tb, paths)
	for _, path := range paths {
		text, err := os.ReadFile(path)
		require.NoError(tb, err)
		name := strings.TrimSuffix(filepath.Base(path), ".txt")
		protocol, _, _ := strings.Cut(name, "-")
		r, opens, requests := recording{name: name, protocol: Name(protocol)}, false, map[string]*http.Request{}
		for i, line := range strings.Split(string(text), "\n") {
			if opens = opens || line == "connection"; line == "" || line == "connection" || line[0] == '#' {
				continue
			}
			sent, want, _ := strings.Cut(line, " => ")
			r.lines, opens = append(r.lines, recordedLine{i + 1, opens, recordedMessage(tb, sent, requests), want}), false
		}
		all = append(all, r)
	}
	return all
}

func recordedMessage(tb testing.TB, line string, requests map[string]*http.Request) (m Message) {
	tb.Helper()
	if m.From = fault.Client; line[0] == '<' {
		m.From = fault.Server
	}
	kind, rest, _ := strings.Cut(line[2:], " ")
	if m.Kind = map[string]Kind{"text": Text, "binary": Binary, "event": Event, "datagram": Datagram}[kind]; m.Kind == 0 {
		var detail string
		detail, rest, _ = strings.Cut(rest, " ")
		switch number, _ := strconv.Atoi(detail); {
		case kind == "close":
			m.Kind, m.CloseCode = Close, number
		case m.FromServer():
			m.Kind, m.Status, m.Request = Response, number, requests[kind]
		default:
			m.Kind, m.Request = Request, recordedRequest(kind, detail)
			requests[kind] = m.Request
		}
	}
	text, err := strconv.Unquote(rest)
	if m.Data = []byte(text); err != nil {
		m.Data, err = hex.DecodeString(rest)
	}
	require.NoError(tb, err, line)
	return m
}

func recordedRequest(kind, target string) *http.Request {
	r := httptest.NewRequest(http.MethodGet, target, nil)
	switch subprotocol, upgrades := strings.CutPrefix(kind, "websocket"); {
	case upgrades:
		r.Header = http.Header{
			"Connection": {"Upgrade"}, "Upgrade": {"websocket"}, "Sec-Websocket-Protocol": {strings.TrimPrefix(subprotocol, ":")},
		}
	case kind == "events":
		r.Header.Set("Accept", "text/event-stream")
	default:
		r.Method = kind
	}
	return r
}

// spell writes signs as a recording does.
func spell(signs []Sign) string {
	var all []string
	for _, s := range signs {
		words := []string{
			map[Meaning]string{
				Identity: "identity", Hello: "hello", Welcome: "welcome", Refusal: "refusal", Ack: "ack", Snapshot: "snapshot",
				Renewal: "renewal", Keyed: "keyed", Traffic: "traffic", Bye: "bye", Told: "told",
			}[s.Says],
			s.Player, s.Match, string(s.Reason), map[Entry]string{Resumed: "resumed", Fresh: "fresh"}[s.Entry],
			map[bool]string{true: "resumes"}[s.Resumes], map[bool]string{true: "tacit"}[s.Tacit],
			map[bool]string{true: "token"}[s.Token.Fingerprint != ""],
		}
		if s.Event != nil {
			words = append(words, string(s.Event.Step))
		}
		all = append(all, strings.Join(strings.Fields(strings.Join(words, " ")), " "))
	}
	return strings.Join(all, ", ")
}

func protocolNamed(name Name) *Protocol {
	all := All()
	return all[slices.IndexFunc(all, func(p *Protocol) bool { return p.Name == name })]
}

// shownTo cuts a message to what its reader asks for, as the tap does.
func shownTo(reader Reader, m Message) (Message, bool) {
	if m.Kind != Text && m.Kind != Binary && m.Kind != Event && m.Kind != Chunk {
		return m, true
	}
	peek := reader.Peek(m.From)
	m.Data = m.Data[:min(peek, len(m.Data))]
	return m, peek > 0
}

func TestRecordedTrafficGivesItsSigns(t *testing.T) {
	for _, r := range recordings(t) {
		var reader Reader
		for _, line := range r.lines {
			if line.opens {
				reader = protocolNamed(r.protocol).NewReader()
			}
			var signs []Sign
			if m, shown := shownTo(reader, line.message); shown {
				signs = reader.Read(m)
			}
			assert.Equal(t, line.want, spell(signs), "%s.txt:%d", r.name, line.number)
		}
	}
}

func TestRecordedTrafficIsRecognisedAsItsOwnProtocolAlone(t *testing.T) {
	for _, r := range recordings(t) {
		var found []Name
		for _, line := range r.lines {
			if line.message.FromServer() {
				continue
			}
			if p := Recognise(protocolNamed(r.protocol).Transport, line.message); p != nil {
				found = append(found, p.Name)
			}
		}
		assert.Equal(t, []Name{r.protocol}, slices.Compact(found), r.name)
	}
}

func TestPlayerByReadsRecordedTraffic(t *testing.T) {
	for _, row := range []struct{ recording, by, want string }{
		{"signalr-stateful", "query:player", "ana"},
		{"centrifuge-json", "json:connect.name", "js"},
		{"centrifuge-protobuf", "json:connect.name", "js"},
		{"centrifuge-protobuf", "jwt:sub", "ana"},
		{"kcp-leave", "json:name", "ana"},
		{"litenetlib-1-leave", "json:name", "ana"},
		{"enet-godot-leave", `text:\x04(?P<player>\w+)$`, "ana"},
	} {
		all := recordings(t)
		r := all[slices.IndexFunc(all, func(r recording) bool { return r.name == row.recording })]
		by, err := ParsePlayerBy(row.by)
		require.NoError(t, err)
		reader, name := protocolNamed(r.protocol).NewReader(), ""
		for _, line := range r.lines {
			if reader.Read(line.message); name == "" && !line.message.FromServer() {
				name = by.Name(line.message, reader)
			}
		}
		assert.Equal(t, row.want, name, fmt.Sprint(row))
	}
}

func TestPlayerByReadsSignalRsArgumentsInEitherEncoding(t *testing.T) {
	by, err := ParsePlayerBy("json:arguments.0.name")
	require.NoError(t, err)
	for _, line := range []string{
		`> text "{\"target\":\"Join\",\"arguments\":[{\"name\":\"ana\"}],\"type\":1}\x1e"`,
		"> binary 14950180c0a44a6f696e9181a46e616d65a3616e61", // the same, as the real client packs it
	} {
		assert.Equal(t, "ana", by.Name(recordedMessage(t, line, nil), signalR.NewReader()), line)
	}
}

// FuzzReaders replays a recording with other bytes in one of its messages, to every reader.
func FuzzReaders(f *testing.F) {
	all := recordings(f)
	own, err := OfFormat(gameFormat, OverTCP)
	require.NoError(f, err)
	for i, r := range all {
		for j, line := range r.lines[:min(len(r.lines), 8)] {
			f.Add(uint(i), uint(j), line.message.Data)
		}
	}
	f.Fuzz(func(_ *testing.T, which, at uint, data []byte) {
		r := all[which%uint(len(all))]
		for _, p := range append(All(), own) {
			reader := p.NewReader()
			for i, line := range r.lines {
				m := line.message
				if uint(i) == at%uint(len(r.lines)) {
					m.Data = data
				}
				if p == own && m.Kind == Datagram {
					m.Kind = Chunk
				}
				Recognise(p.Transport, m)
				reader.Read(m)
				if decoder, ok := reader.(Decoder); ok && !m.FromServer() {
					decoder.Decode(m)
				}
			}
		}
	})
}
