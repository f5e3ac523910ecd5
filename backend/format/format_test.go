package format_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestBuiltInFormatsPassTheirSamples(t *testing.T) {
	for _, name := range format.Names {
		f, err := format.Open(name)
		if assert.NoError(t, err) {
			assert.Equal(t, name, f.Name)
		}
	}
}

func TestABadFormatNamesTheCause(t *testing.T) {
	const head = "name: x\nrules:\n  - "
	const rule = head + "{match: '(?P<player>\\w+) left', step: closed}\n"
	for source, want := range map[string]string{
		"rules: []":                                                          `needs a "name"`,
		"name: x":                                                            `needs "rules"`,
		head + "{mach: a}":                                                   `line 3: unknown field "mach"`,
		head + "{match: '(', step: x}":                                       `rule 1: step: "x" is not one of`,
		head + "{match: '(', step: held}":                                    "rule 1: match: error parsing regexp: missing closing )",
		head + "{match: '(?P<plyer>.)', step: held}":                         `"plyer" is not one of at, step, player`,
		head + "{match: a, step: held}":                                      `neither a "player" nor a "session"`,
		head + "{step: held}":                                                `needs "match" for text, or "when" for JSON`,
		head + "{when: {a: {b: 1}}, step: held}":                             "written a.b",
		head + "{when: {a: 1}, from: proxy, step: held}":                     "neither client nor server",
		rule + "time: {match: a, layout: '2006-01-02'}":                      "strptime",
		rule + "time: {mach: a}":                                             `unknown field "mach"`,
		rule + "zone: Mars":                                                  `"Mars" is not a time zone`,
		rule + "samples: [{line: '10:00:00 ana left'}]":                      `sample 1: it gives 1 events [closed], and "gives" lists 0`,
		rule + "samples: [{line: 'ana left', gives: {player: ana}}]":         "sample 1: the line has no time",
		rule + "samples: [{line: '10:00:00 ana left', gives: {player: bo}}]": `sample 1: it gives the player "ana", not "bo"`,
	} {
		_, err := format.Parse([]byte(source))
		require.ErrorIs(t, err, reconnect.ErrInvalid, source)
		assert.ErrorContains(t, err, want, source)
	}
}

func TestMayMatchRulesOutOnlyWhatCannotMatch(t *testing.T) {
	f, err := format.Parse([]byte(`
name: mygame
rules:
  - {from: client, when: {type: [join, back], fresh: true}, step: joined}
  - {from: server, when: {code: 100}, step: refused}
`))
	require.NoError(t, err)
	for message, want := range map[string]bool{
		`{"type":"back","fresh":true}`:      true,
		`{"type":"j\u006fin","fresh":true}`: true,
		`{"type":"join","fresh":false}`:     false,
		`{"type":"move","fresh":true}`:      false,
	} {
		_, rule, err := f.ReadMessage(reconnect.ByClient, []byte(message))
		require.NoError(t, err)
		assert.Equal(t, want, rule != nil, message)
		assert.Equal(t, want, f.MayMatch(reconnect.ByClient, []byte(message)), message)
	}
	assert.True(t, f.MayMatch(reconnect.ByServer, []byte(`{"code":1e2}`)))
}

func TestMessagesOfAProtocol(t *testing.T) {
	f, err := format.Parse([]byte(`
name: mygame
reasons: {grace_expired: too late}
rules:
  - {from: client, when: {type: hello, resume: {exists: true}}, fields: {token: resume}, step: attempted}
  - {from: server, when: {type: welcome, resumed: true}, fields: {player: you.id, state: you}, step: accepted}
  - {from: server, when: {0: [4, 5], 1: {match: '^no: (?P<reason>.+)'}}, step: refused}
samples:
  - {from: client, line: '{"type": "hello", "resume": "s3cret-value"}', gives: {step: attempted, token: s3cret-value}}
  - {from: client, line: '{"type": "hello"}'}
  - {from: server, line: '[5, "no: too late"]', gives: {step: refused, reason: grace_expired}}
`))
	require.NoError(t, err)
	assert.True(t, f.DescribesProtocol())

	welcome := []byte(`{"type": "welcome", "resumed": true, "you": {"id": 7}}`)
	event, rule, err := f.ReadMessage(reconnect.ByServer, welcome)
	require.NoError(t, err)
	assert.Equal(t, 2, rule.Number)
	assert.Equal(t, reconnect.Event{Step: reconnect.Accepted, Player: "7", State: []byte(`{"id":7}`)}, event)

	_, rule, err = f.ReadMessage(reconnect.ByClient, welcome)
	require.NoError(t, err)
	assert.Nil(t, rule)
}
