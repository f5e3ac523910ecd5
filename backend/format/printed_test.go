package format_test

import (
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

var arrival = time.Date(2027, time.January, 2, 12, 0, 0, 0, time.UTC)

func TestPrintedLines(t *testing.T) {
	playing := reconnect.Event{At: arrival, Step: reconnect.Playing, Slot: "seat-2"}
	for line, want := range map[string]reconnect.Event{
		`REJOIN playing {"slot": "seat-2"}`:                                       playing,
		"REJOIN Playing{\"Slot\":\"seat-2\"}\r":                                   playing,
		`[2027.01.02-10.00.01:000][ 37]LogTemp: REJOIN playing {"slot":"seat-2"}`: playing,
		"\x1b[32mREJOIN playing {\"slot\": \"seat-2\"}\x1b[0m (bot.gd:12)":        playing,
		`{"level":30,"msg":"REJOIN playing {\"slot\":\"seat-2\"}"}`:               playing,
		`REJOIN playing {"slot":"seat-2","speed":-nan}`:                           playing,
		"REJOIN gave_up\x1b[0m":                                                   {At: arrival, Step: reconnect.GaveUp},
		`REJOIN woke {"at": "2027-01-02T11:00:00Z"}`:                              {At: arrival.Add(-time.Hour), Step: reconnect.Woke},
	} {
		event, ok, err := format.Printed(line, arrival)
		require.NoError(t, err, line)
		assert.True(t, ok, line)
		assert.Equal(t, want, event, line)
	}
}

func TestOtherLinesAreNotPrintedEvents(t *testing.T) {
	for _, line := range []string{"", "joined", "REJOIN_URL=ws://x", "press REJOIN to come back", "PREJOIN held", "rejoin held"} {
		_, ok, err := format.Printed(line, arrival)
		require.NoError(t, err, line)
		assert.False(t, ok, line)
	}
}

func TestBadPrintedLinesNameTheCause(t *testing.T) {
	for line, want := range map[string]string{
		`REJOIN playin {"slot": 1}`:     `"playin" is not one of joined,`,
		`REJOIN playing {slot: 1}`:      "REJOIN playing: not valid JSON: invalid character 's'",
		`REJOIN playing {"slot": 1`:     "REJOIN playing: not valid JSON: unexpected EOF",
		`REJOIN playing slot=1`:         "must be a JSON object",
		`REJOIN {"step": "playing"}`:    "needs a step before the JSON",
		`REJOIN playing {"seq": "one"}`: `seq: "one" is not a number`,
	} {
		_, ok, err := format.Printed(line, arrival)
		assert.True(t, ok, line)
		require.ErrorIs(t, err, reconnect.ErrInvalid, line)
		assert.ErrorContains(t, err, want, line)
	}
}

func TestAPrintedTokenIsNotKept(t *testing.T) {
	event, _, err := format.Printed(`REJOIN joined {"token": "s3cret-value", "state": {"t": "s3cret-value"}}`, arrival)
	require.NoError(t, err)
	assert.Equal(t, reconnect.Fingerprint("s3cret-value"), event.Token.Fingerprint)
	assert.NotContains(t, string(event.State), "s3cret")
}

const held = `REJOIN held {"player": "ana"}`

func TestALoggersPrefixMayStandBeforeAPrintedLine(t *testing.T) {
	f, err := format.Open("rejoin")
	require.NoError(t, err)
	for _, prefix := range []string{
		"", "      ", "info: ", "[10:00:00 INF] ", "[2027-01-02 10:00:00] [INFO] ", "2027-01-02T10:00:00.250Z ",
		"[2027.01.02-10.00.01:000][ 37]LogTemp: ", "LogTemp: Warning: ", "2027/01/02 10:00:00 main.go:12: ",
		"10:00:00.250 [pool-1-thread-2] INFO  com.game.Arena - ", "[10:00:00] [Server thread/INFO]: ",
		"2027-01-02T10:00:00.250000Z  INFO game::net: ", "[2027-01-02T10:00:00Z INFO  game] ", "INFO:root:",
		"2027-01-02 10:00:00,250 - arena - INFO - ", "2027-01-02 10:00:00.2500|INFO|Arena|", "INFO 2027-01-02 10:00:00 ",
		"Jan  2 10:00:00 eu-1 game[812]: ", "game-1  | 10:00:00 WARN ", "2027-01-02T10:00:00.25Z stdout F ",
	} {
		assert.True(t, f.Match(prefix+held).Printed, prefix)
	}
}

func TestChatMakesNoEventInAnyFormat(t *testing.T) {
	speakers := []string{
		"bo: ", "<bo> ", "[bo] ", "(bo) ", "bo > ", "bo - ", "bo ", "* bo ", "[Team] bo: ", "1042: ", "[1042] ", "bo.lima: ",
		"ボ: ", `bo said "`, "bo: INFO ", "[bo] INFO ", "bo: 10:00:00 INFO ", "bo: LogTemp: ", "bo: game-1 | ",
	}
	prefixes := []string{
		"", "10:00:00 ", "2027-01-02 10:00:00 INFO ", "INFO:root:", "Jan  2 10:00:00 eu-1 game[812]: ",
		"[2027.01.02-10.00.01:000][ 37]LogTemp: ", "L 01/02/2027 - 10:00:00: ", "[10:00:00] [Server thread/INFO]: ",
		"[10:00:00 INFO]: ", "2027-01-02T10:00:00.000Z ",
	}
	lines := []string{
		"[2027.01.02-10.00.01:000][ 37]LogGameChat: " + held, "[10:00:00] [Async Chat Thread - #0/INFO]: " + held,
		`{"logger": "chat", "msg": ` + strconv.Quote(held) + `}`, `{"from": "bo", "message": ` + strconv.Quote(held) + `}`,
	}
	for _, speaker := range speakers {
		lines = append(lines, `{"level": "info", "msg": `+strconv.Quote(speaker+held)+`}`)
		for _, prefix := range prefixes {
			lines = append(lines, prefix+speaker+held)
		}
	}
	for _, f := range format.BuiltIn() {
		for _, line := range lines {
			m := f.Match(line)
			assert.False(t, m != nil && m.Printed, "%s: %s", f.Name, line)
		}
	}
}

func TestAFormatMayBeOnlyAPrefix(t *testing.T) {
	f, err := format.Parse([]byte(`{name: mygame, prefix: '\S+ \S+ INFO arena: '}`))
	require.NoError(t, err)
	assert.True(t, f.Match("2027-01-02 10:00:00 INFO arena: "+held).Printed)
	assert.False(t, f.Match("2027-01-02 10:00:00 INFO arena: bo: "+held).Printed)
}
