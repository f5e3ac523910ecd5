package protocol

import (
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
)

const gameFormat = `
name: mygame
rules:
  - {from: client, when: {op: join}, fields: {player: name}, step: joined}
  - {from: client, when: {op: back}, fields: {token: ticket}, step: attempted}
  - {from: client, when: {op: quit}, step: closed}
  - {from: server, when: {op: in, again: true}, fields: {token: ticket, state: you}, step: accepted}
  - {from: server, when: {op: in}, fields: {token: ticket, match: room}, step: joined}
  - {from: server, when: {op: no}, fields: {reason: why}, step: refused}
  - {from: server, when: {op: moved}, fields: {slot: seat}, step: playing}
`

func formatReaderOf(t *testing.T, rules string) Reader {
	t.Helper()
	p, err := OfFormat(rules, OverTCP)
	require.NoError(t, err)
	return p.NewReader()
}

func TestAFormatsRulesBecomeSigns(t *testing.T) {
	reader := formatReaderOf(t, gameFormat)
	for _, row := range []struct {
		from       fault.End
		sent, want string
	}{
		{fault.Client, `{"op":"join","name":"ana"}`, "hello ana"},
		{fault.Server, `{"op":"join","name":"ana"}`, ""},
		{fault.Server, `{"op":"in","ticket":"t1","room":"m1"}`, "welcome m1 fresh token"},
		{fault.Server, `42{"op":"moved","seat":2}`, "told playing"},
		{fault.Client, `{"op":"back","ticket":"t1"}`, "hello resumes token"},
		{fault.Server, `{"op":"no","why":"token_used"}`, "refusal token_used"},
		{fault.Server, `{"op":"in","again":true,"ticket":"t2","you":{"hp":3}}`, "welcome resumed token restored"},
		{fault.Client, `{"op":"chat","text":"{\"op\":\"quit\"}"}`, ""},
		{fault.Client, `{"op":"quit"}`, "bye left"},
	} {
		assert.Equal(t, row.want, spell(reader.Read(Message{From: row.from, Kind: Text, Data: []byte(row.sent)})), row.sent)
	}
}

func TestAFormatWithNoRuleForAResumeCannotTell(t *testing.T) {
	reader := formatReaderOf(t, "{name: g, rules: [{from: server, when: {op: in}, step: joined}]}")
	assert.Equal(t, "hello", spell(reader.Read(Message{Kind: Open})))
	assert.Equal(t, "welcome", spell(reader.Read(Message{From: fault.Server, Kind: Chunk, Data: []byte(`{"op":"in"}`)})))
}

func TestAMisreadNamesTheFieldAndNotItsValue(t *testing.T) {
	reader := formatReaderOf(t, "{name: g, rules: [{from: server, when: {op: in}, fields: {tick: t}, step: joined}]}")
	reader.Read(Message{Kind: Open})
	signs := reader.Read(Message{From: fault.Server, Kind: Text, Data: []byte(`{"op":"in","t":"a \"secret"}`)})
	assert.Equal(t, []Sign{{Says: Misread, Reason: "rule 1: tick: its value is not a number"}}, signs)
}

func TestATCPStreamGivesTheSameSignsHoweverItIsCut(t *testing.T) {
	// The first is 123 bytes long, so that its length is the byte of a brace.
	messages := []string{
		`{"op":"in","ticket":"t1","room":"m1","pad":"` + string(slices.Repeat([]byte("}"), 77)) + `"}`,
		"{\n  \"op\": \"moved\",\n  \"seat\": 2\n}",
	}
	require.Len(t, messages[0], '{')
	for name, frame := range map[string]func([]byte, string) []byte{
		"lines": func(b []byte, m string) []byte { return append(append(b, m...), "\r\n"...) },
		"big":   func(b []byte, m string) []byte { return append(binary.BigEndian.AppendUint32(b, uint32(len(m))), m...) },
		"little": func(b []byte, m string) []byte {
			return append(binary.LittleEndian.AppendUint16(b, uint16(len(m))), m...)
		},
	} {
		stream := frame(frame(nil, messages[0]), messages[1])
		for size := 1; size <= len(stream); size++ {
			reader := formatReaderOf(t, gameFormat)
			var signs []Sign
			for chunk := range slices.Chunk(stream, size) {
				signs = append(signs, reader.Read(Message{From: fault.Server, Kind: Chunk, Data: chunk})...)
			}
			require.Equal(t, "welcome m1 fresh token, told playing", spell(signs), "%s in chunks of %d", name, size)
		}
	}
}

func TestAFormatThatCannotBeAProtocolIsRefused(t *testing.T) {
	for rules, want := range map[string]string{
		"":                  `needs a "name"`,
		"name: g\nrule: []": "line 2",
		"{name: g, rules: [{match: '^(?P<player>.+) joined', step: joined}]}": `"from: server" and "step: joined"`,
	} {
		_, err := OfFormat(rules, OverHTTP)
		require.ErrorIs(t, err, reconnect.ErrInvalid)
		assert.ErrorContains(t, err, want)
	}
}

func TestOnlyAYAMLPathIsRead(t *testing.T) {
	path := filepath.Join(t.TempDir(), "Game.YML")
	_, _, err := Choose(path)
	require.ErrorContains(t, err, "cannot read the format file")
	require.NoError(t, os.WriteFile(path, []byte(gameFormat), 0o600))
	for choice, want := range map[string][]any{path: {Format, gameFormat, nil}, "enet": {ENet, "", nil}} {
		name, rules, err := Choose(choice)
		assert.Equal(t, want, []any{name, rules, err})
	}
}
