package search

import (
	"slices"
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
		`gap:30..35`:             "give it a unit",
		`over:<5`:                "give it a unit",
		`build:>=new`:            "is not a version",
		`build:1.10..1.9`:        "ends before it starts",
		`timezone:Mars`:          "is not one time zone",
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

func TestRangesOfVersions(t *testing.T) {
	builds := []string{"1.4.0", "1.4.1-beta", "1.4.1", "v1.9", "game@1.10.0+7", "12ab9f0"}
	for text, want := range map[string][]string{
		"build:>=1.4.1": builds[2:5], "build:<1.4.1": builds[:2], "build:>1.9": builds[4:5], "sdk:1.4.1..1.9.0": builds[2:4],
	} {
		q, err := Parse(text, time.Time{})
		require.NoError(t, err)
		assert.Equal(t, want,
			slices.DeleteFunc(slices.Clone(builds), func(b string) bool { return !q.Clauses[0].MatchesValue(b) }), text)
		assert.Empty(t, q.Equalities())
	}
}

func TestADateIsADayOfTheNamedZone(t *testing.T) {
	for text, hours := range map[string][2]int{
		"date:2027-03-28": {0, 24}, "date:2027-03-28 timezone:Europe/Berlin": {-1, 22}, // the clocks go forward
	} {
		q, err := Parse(text, time.Now().In(time.FixedZone("the server's", 3*3600)))
		require.NoError(t, err)
		at := func(hour int) float64 { return float64(time.Date(2027, 3, 28, hour, 0, 0, 0, time.UTC).UnixMilli()) }
		assert.Equal(t, []span{{at(hours[0]), at(hours[1]) - 1}}, q.Clauses[0].spans, text)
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
