package search

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestBadSearchNamesItsMistake(t *testing.T) {
	for text, want := range map[string]string{
		`sword gap:soon`:         `cannot search for gap:soon: "soon" is not a duration`,
		`gap:35s..30s`:           "ends before it starts",
		`gap:30..35s`:            "give both ends a unit",
		`gap:=>3s`:               "compare with",
		`gap:>`:                  "a value is missing",
		`platform:`:              "a value is missing",
		`at:yesterday`:           "is not a time",
		`ping:>high`:             "is not a number",
		`outcome:fine`:           "outcome is one of resumed, refused",
		`"half open`:             "never closed",
		`has:a,b`:                "name one field",
		strings.Repeat("a ", 33): "at most 32 parts",
	} {
		_, err := Parse(text, time.Time{})
		require.ErrorIs(t, err, reconnect.ErrInvalid, text)
		assert.ErrorContains(t, err, want)
	}
}

func FuzzTermReadsBackAsItself(f *testing.F) {
	for _, seed := range []string{`a:"b\`, "-", "*", `""`, "1e999..", "\x00 \xff:*", "-5", "a..b", "<1,x*y"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if text = strings.ToValidUTF8(text, "?"); text == "" || len(text) > maxQueryBytes/3 {
			t.Skip()
		}
		q, err := Parse(Term("attr.a", text), time.Time{})
		require.NoError(t, err)
		require.Len(t, q.Clauses, 1)
		assert.Equal(t, "attr.a", q.Clauses[0].Field.Name)
		assert.True(t, q.Clauses[0].MatchesValue(text))
	})
}
