package format_test

import (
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
