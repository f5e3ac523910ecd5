package inbox_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
)

// searchFixture holds, newest first: cy, ben and ana.
func searchFixture(t *testing.T) fixture {
	t.Helper()
	f := newFixture(t)
	f.capture(
		withAttributes(cleanDrop("ana", noon().Add(-2*day)), reconnect.Attributes{"platform": "ios", "ping_ms": 40.0, "build": "1.4.2"}),
		withAttributes(lateDrop("ben", noon().Add(-time.Hour)), reconnect.Attributes{"platform": "Android", "ping_ms": "180", "reason": "mine"}))
	cy := withAttributes(complaint("cy", "My Épée and sword are gone. 我的长剑不见了"), reconnect.Attributes{"device model": `Pixel "9", blue`, "build": "1.5"})
	cy.Source, cy.At = "us", noon()
	f.add(cy)
	return f
}

func TestSearch(t *testing.T) {
	f := searchFixture(t)
	for text, want := range map[string]string{
		``:                                    "cy ben ana",
		`source:eu`:                           "ben ana",
		`-source:eu`:                          "cy",
		`kind:filed`:                          "cy",
		`finding:grace_expired class:tuning`:  "ben",
		`outcome:resumed,refused`:             "ben ana",
		`outcome:resumed outcome:refused`:     "",
		`reason:grace_expired`:                "ben",
		`attr.reason:mine`:                    "ben",
		`is:open`:                             "cy ben",
		`player:ana`:                          "ana",
		`player:an`:                           "",
		`player:b*,cy`:                        "cy ben",
		`-match:m-1`:                          "cy",
		`ben`:                                 "ben",
		`gap:30s..35s`:                        "ben",
		`gap:4s`:                              "ana",
		`gap_ms:..4000`:                       "ana",
		`gap:<4s`:                             "",
		`gap:>=4s`:                            "ben ana",
		`-gap:>4s`:                            "cy ana",
		`over:1s..2s`:                         "ben",
		`has:over`:                            "ben",
		`at:2027-01-02`:                       "cy ben",
		`date:2026-12-01..2026-12-31`:         "ana",
		`at:2027-01-02T12:00+01:00`:           "ben",
		`at:>2026-12-31 before:30m`:           "ben",
		`since:1d`:                            "cy ben",
		`PLATFORM:android`:                    "ben",
		`ping_ms:100..`:                       "ben",
		`ping_ms:40`:                          "ana",
		`build:1.4*`:                          "ana",
		`-has:platform`:                       "cy",
		`"device model":"Pixel \"9\", blue"`:  "cy",
		`unheard:of`:                          "",
		`SWORD epee`:                          "cy",
		`长剑`:                                  "cy",
		`剑长`:                                  "",
		`gap:0..4s`:                           "ana",
		`swo*`:                                "cy",
		`"sword are gone"`:                    "cy",
		`"gone sword"`:                        "",
		`-sword has:player`:                   "ben ana",
		`has:message`:                         "cy",
		`sword OR NEAR( ^ "'; DROP TABLE --"`: "",
	} {
		assert.Equal(t, want, strings.Join(f.players(text), " "), text)
	}
}

func TestPagesAreNotShiftedByArrivals(t *testing.T) {
	f := newFixture(t)
	var captures []reconnect.Report
	for i := range 7 {
		captures = append(captures, cleanDrop(fmt.Sprint(i), noon().Add(time.Duration(i%3)*time.Hour)))
	}
	f.capture(captures...)

	var seen []string
	for cursor, n := "", 0; cursor != "" || n == 0; n++ {
		page, err := f.Search(t.Context(), search.Query{}, cursor, 2)
		require.NoError(t, err)
		assert.Equal(t, 7+n, page.Total)
		for _, report := range page.Items {
			seen = append(seen, report.Player)
		}
		f.capture(cleanDrop(fmt.Sprint("new", n), noon().Add(day)))
		cursor = page.Next
	}
	assert.Equal(t, []string{"5", "2", "4", "1", "6", "3", "0"}, seen)

	_, err := f.Search(t.Context(), search.Query{}, "nonsense", 2)
	assert.ErrorIs(t, err, reconnect.ErrInvalid)
}

func TestEachFacetValueSelectsWhatItCounts(t *testing.T) {
	f := searchFixture(t)
	facets, err := f.Facets(t.Context(), search.Query{})
	require.NoError(t, err)
	var names []string
	for _, facet := range facets {
		names = append(names, facet.Field)
		for _, value := range facet.Values {
			assert.Len(t, f.players(value.Query), value.Count, value.Query)
		}
	}
	assert.Subset(t, names, []string{"finding", "outcome", "source", "platform", "device model", "attr.reason"})

	facets, err = f.Facets(t.Context(), f.query("player:ana"))
	require.NoError(t, err)
	assert.Contains(t, facets, index.Facet{Field: "platform", Attribute: true, Count: 1, Distinct: 1, Values: []index.FacetValue{{Value: "ios", Count: 1, Query: "platform:ios"}}})
}

func TestAFacetOverlooksLetterCaseAsASearchDoes(t *testing.T) {
	f := newFixture(t)
	for i, platform := range []string{"iOS", "ios", "iOS", "pc"} {
		f.capture(withAttributes(cleanDrop(fmt.Sprint("p", i), noon()), reconnect.Attributes{"platform": platform}))
	}
	facets, err := f.Facets(t.Context(), search.Query{})
	require.NoError(t, err)
	assert.Contains(t, facets, index.Facet{
		Field: "platform", Attribute: true, Count: 4, Distinct: 2, Values: []index.FacetValue{{Value: "iOS", Count: 3, Query: "platform:iOS"}, {Value: "pc", Count: 1, Query: "platform:pc"}},
	})
}

func TestCompletion(t *testing.T) {
	f := searchFixture(t)
	for text, want := range map[string][]string{
		"sword -pla":             {"sword -player:"},
		"pla":                    {"player:", "platform:"},
		"dev":                    {`"device model":`},
		"has:plat":               {"has:platform "},
		"platform:":              {"platform:Android ", "platform:ios "},
		"player:ben platform:":   {"player:ben platform:Android "},
		"platform:ios,a":         {"platform:ios,Android "},
		`"device model":"Pixel `: {`"device model":"Pixel \"9\", blue" `},
		"outcome:re":             {"outcome:refused ", "outcome:resumed ", "outcome:returned "},
		"is:ig":                  {"is:ignored "},
		"player:b":               {"player:ben "},
	} {
		suggestions, err := f.Complete(t.Context(), text, noon())
		require.NoError(t, err)
		var got []string
		for _, suggestion := range suggestions {
			got = append(got, suggestion.Query)
		}
		assert.Equal(t, want, got, text)
	}
}

func TestSearchSeesWhatAnotherProcessDoes(t *testing.T) {
	dir := t.TempDir()
	console, command := openIn(t, dir), openIn(t, dir)
	console.capture(cleanDrop("ana", noon()), cleanDrop("ben", noon()))
	require.Equal(t, []string{"ben", "ana"}, console.players(""))

	command.add(lateDrop("cy", noon()))
	_, err := command.data.Erase(t.Context(), "", "ana")
	require.NoError(t, err)
	assert.Equal(t, []string{"cy", "ben"}, console.players(""))

	command.capture(lateDrop("ben", noon()))
	command.capture(cleanDrop("cy", noon()), cleanDrop("cy", noon()))
	command.exec("DELETE FROM revisions WHERE seq < (SELECT max(seq) FROM revisions)")
	assert.Equal(t, []string{"cy", "ben"}, console.players("outcome:refused"), "the revisions that it missed have expired")
}

// Any text is either refused or searchable.
func FuzzSearch(f *testing.F) {
	for _, seed := range []string{`a:"b\`, "-", "*", `""`, "gap:1e999..", "has:", "\x00 \xff:*", "-5", "a..b", "ping:<1,x*y", "at:*"} {
		f.Add(seed)
	}
	in := newFixture(f)
	f.Fuzz(func(t *testing.T, text string) {
		q, err := search.Parse(text, noon())
		if err == nil {
			_, err = in.Search(t.Context(), q, "", 1)
			require.NoError(t, err)
		}
		_, err = in.Complete(t.Context(), text, noon())
		require.NoError(t, err)
	})
}

func TestASearchByTimeFindsARowThatWasRevisedOutOfItsPagesPeriod(t *testing.T) {
	f, drop := newFixture(t), cleanDrop("ana", noon())
	f.capture(drop)
	require.Empty(t, f.players("at:2026-01-01..2026-12-31"))
	drop.Timeline = cleanDrop("ana", noon().AddDate(0, -6, 0)).Timeline
	f.capture(drop)
	assert.Equal(t, []string{"ana"}, f.players("at:2026-01-01..2026-12-31"))
	assert.Equal(t, []string{"ana"}, f.players("-at:2025-01-01..2025-12-31"))
}
