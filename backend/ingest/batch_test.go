package ingest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const joined = `{"step": "joined", "player": "ana", "what": "a \"}\" in text"}`

func TestBatchForms(t *testing.T) {
	want := reconnect.Event{At: ten, Step: reconnect.Joined, Player: "ana", What: `a "}" in text`}
	for name, body := range map[string]string{
		"array":          "[E,E]",
		"indented array": "[\n  E,\n  E\n]\n",
		"lines":          "E\nE",
		"Windows lines":  "\uFEFFE\r\n\r\nE\r\n",
		"run together":   "EE",
	} {
		events, rejects, err := ingest.Events([]byte(strings.ReplaceAll(body, "E", joined)), ten)
		require.NoError(t, err, name)
		assert.Empty(t, rejects, name)
		assert.Equal(t, []reconnect.Event{want, want}, events, name)
	}
}

func TestAListThatIsCutShortSaysSo(t *testing.T) {
	events, rejects, err := ingest.Events([]byte("["+joined+","), ten)
	require.NoError(t, err)
	assert.Len(t, events, 1)
	assert.Equal(t, []ingest.Problem{{Index: 1, Line: 1, Error: "the batch ends before the ] that closes its list"}}, rejects.Problems)
}

func TestABadEventCostsOnlyItself(t *testing.T) {
	for bad, cause := range map[string]string{
		`{"step": "joined"}`:                `"player" is missing`,
		`{"player": "ana"}`:                 `"step" is missing`,
		`{"step": "held", "at": "tuesday"}`: `at: "tuesday" is not a time`,
		`{"step": "joined", "pla`:           "not valid JSON",
		`{"step": "joined",`:                "not valid JSON",
		`{"active": [`:                      "not valid JSON",
		`oops`:                              "not valid JSON",
		`7`:                                 "expected a JSON object, not a number",
	} {
		for _, body := range []string{joined + "\n" + bad + "\n" + joined, "[" + joined + ",\n" + bad + ",\n" + joined + "]"} {
			events, rejects, err := ingest.Events([]byte(body), ten)
			require.NoError(t, err)
			assert.Len(t, events, 2, body)
			require.Len(t, rejects.Problems, 1, body)
			assert.Equal(t, 1, rejects.Problems[0].Index)
			assert.Equal(t, 2, rejects.Problems[0].Line)
			assert.Contains(t, rejects.Problems[0].Error, cause)
		}
	}
}

func TestBatchLimits(t *testing.T) {
	_, rejects, err := ingest.Events([]byte(strings.Repeat("{}\n", 500)), ten)
	require.NoError(t, err)
	assert.Equal(t, 500, rejects.Rejected)
	assert.Len(t, rejects.Problems, 100)

	_, _, err = ingest.Events(make([]byte, ingest.MaxBatchBytes+1), ten)
	assert.ErrorIs(t, err, reconnect.ErrTooLarge)
}

func BenchmarkEvents(b *testing.B) {
	const size = 1000
	var batch strings.Builder
	for i := range size / 2 {
		fmt.Fprintf(&batch, `{"at":"2027-01-02T10:00:00.123Z","step":"joined","player":"p-%d","match":"m-7","session":"s%[1]d","token":{"value":"secret-%[1]d"},"attributes":{"platform":"ios"}}
{"at":1798884060123,"step":"held","player":"p-%[1]d","match":"m-7","session":"s%[1]d","reason":"timeout","tick":1360,"state":{"score":3,"items":["bow"]}}
`, i)
	}
	body := []byte(batch.String())
	for b.Loop() {
		events, _, _ := ingest.Events(body, ten)
		require.Len(b, events, size)
	}
	b.ReportMetric(float64(b.N*size)/b.Elapsed().Seconds(), "events/s")
}
