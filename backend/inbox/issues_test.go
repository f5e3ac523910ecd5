package inbox_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestReportsFoldBySourceFindingAndCause(t *testing.T) {
	f := newFixture(t)
	elsewhere := lateDrop("dee", noon())
	elsewhere.Source = "us"
	f.capture(cleanDrop("zed", noon()), lateDrop("dee", noon().Add(-time.Hour)), elsewhere,
		wrongRestore("ana", noon(), `{"bag":[1,2],"units":{"u-17":{"hp":1}}}`, `{"bag":[1,3],"units":{"u-17":{"hp":2}}}`),
		wrongRestore("ben", noon(), `{"bag":[5],"units":{"u-4":{"hp":1}}}`, `{"bag":[6],"units":{"u-4":{"hp":2}}}`),
		wrongRestore("cy", noon(), `{"gold":1}`, `{"gold":2}`))
	for _, message := range []string{"I can't find my 200 gold!", "i cant find my 35 GOLD", "  I can’t find my 1,000 gold…", "😡"} {
		f.add(complaint("", message))
	}

	for _, reason := range []reconnect.Reason{reconnect.BadSignature, reconnect.TokenUsed} {
		f.add(reconnect.Report{Source: "eu", Timeline: []reconnect.Event{
			{At: noon(), Step: reconnect.Attempted, Session: "s9"}, {At: noon(), Step: reconnect.Refused, Session: "s9", Reason: reason},
		}})
	}

	counts := map[string]int{}
	for _, issue := range f.issues("") {
		counts[fmt.Sprint(issue.Source, " ", issue.Finding, " ", issue.Cause)] = issue.Count
	}
	assert.Equal(t, map[string]int{
		"eu grace_expired ": 1, "us grace_expired ": 1,
		"eu state_mismatch /bag/*, /units/*/hp": 2, "eu state_mismatch /gold": 1,
		"eu token_rejected bad_signature": 1, "eu token_rejected token_used": 1,
		"eu  i cant find my # gold": 3, "eu  😡": 1,
	}, counts)
}

func TestIssueFiguresCoverTheSearch(t *testing.T) {
	f := newFixture(t)
	f.capture(lateDrop("ana", noon().Add(-20*time.Hour)), lateDrop("ana", noon().Add(-time.Hour)), lateDrop("ben", noon().Add(-time.Hour)))

	issue := f.onlyIssue()
	assert.Equal(t, []int{3, 2}, []int{issue.Count, issue.Players})
	assert.Equal(t, []time.Time{noon().Add(-20 * time.Hour), noon().Add(-time.Hour)}, []time.Time{issue.FirstSeen, issue.LastSeen})
	hourly := make([]int, 24)
	hourly[3], hourly[22] = 1, 2
	assert.Equal(t, index.Trend{Start: noon().Add(-23 * time.Hour), Step: 3_600_000, Counts: hourly}, issue.Trend)
	assert.Equal(t, f.report(issue.Latest).Findings[0].Summary, issue.Summary)

	assert.Equal(t, 1, f.issues("player:ben")[0].Count)
	assert.Len(t, f.players("issue:"+issue.ID), 3)
}

func TestTermsAboutAFindingSelectIssuesNotTheirReports(t *testing.T) {
	f := newFixture(t)
	twice := wrongRestore("ana", noon(), `{"gold":1}`, `{"gold":2}`)
	twice.Timeline[3].Active = []string{"s1", "s2"}
	f.capture(twice)
	require.Len(t, f.issues(""), 2)

	for text, want := range map[string]reconnect.FindingName{
		"finding:state_mismatch": reconnect.FoundStateMismatch, "-finding:state_mismatch": reconnect.FoundDuplicateSession,
	} {
		issues := f.issues(text)
		require.Len(t, issues, 1)
		assert.Equal(t, want, issues[0].Finding)
	}

	first, err := f.Issues(t.Context(), inbox.IssueListing{Limit: 1})
	require.NoError(t, err)
	second, err := f.Issues(t.Context(), inbox.IssueListing{Limit: 1, Cursor: first.Next})
	require.NoError(t, err)
	assert.NotEqual(t, first.Items[0].ID, second.Items[0].ID)
	assert.Equal(t, []any{2, ""}, []any{second.Total, second.Next})
}

func TestConcentrationIsJudgedAgainstTheBaseRate(t *testing.T) {
	f := newFixture(t)
	var captures []reconnect.Report
	for i := range 100 {
		report, platform := cleanDrop(fmt.Sprint(i), noon()), "ios"
		if i < 20 {
			report = lateDrop(fmt.Sprint(i), noon())
		}
		if i >= 5 && i < 35 {
			platform = []string{"android", "android", "Android"}[i%3]
		}
		captures = append(captures, withAttributes(report, reconnect.Attributes{"platform": platform, "region": "eu", "even": i%2 == 0}))
	}
	f.capture(captures...)

	concentration := f.onlyIssue().Concentration
	require.Len(t, concentration, 1, "what all drops share says nothing about the issue")
	assert.Equal(t, "75% android, against 30% of all drops", concentration[0].Summary)
	assert.Empty(t, f.issues("platform:android")[0].Concentration, "it would only repeat the search")
}

func TestTriageKeepsAHistory(t *testing.T) {
	f := newFixture(t)
	onBuild := func(report reconnect.Report, build string) reconnect.Report {
		return withAttributes(report, reconnect.Attributes{"build": build})
	}
	f.capture(onBuild(lateDrop("ana", noon()), "1.4"), onBuild(cleanDrop("ben", noon()), "1.3"), lateDrop("cy", noon()))
	id := f.onlyIssue().ID
	triage := func(decision inbox.Triage) { require.NoError(t, f.Triage(t.Context(), id, "mia", decision)) }

	triage(inbox.Triage{Status: inbox.StatusResolved, Build: "1.5", Note: "Raised the grace period"})
	f.add(onBuild(lateDrop("dee", noon()), "1.3"))
	f.capture(lateDrop("cy", noon())) // a revision is no new report
	assert.Len(t, f.issues("is:resolved"), 1)
	assert.Empty(t, f.issues("is:open"))

	f.capture(onBuild(cleanDrop("eve", noon()), "1.5"), onBuild(lateDrop("fay", noon()), "1.5"))
	assert.Len(t, f.issues("is:regressed is:open"), 1)

	triage(inbox.Triage{Status: inbox.StatusResolved})
	f.add(lateDrop("gus", time.Now()))
	assert.True(t, f.onlyIssue().Regressed)
	opened, err := f.IssuesOpenedSince(t.Context(), time.Time{})
	require.NoError(t, err)
	assert.Equal(t, []inbox.IssueLabel{f.onlyIssue().IssueLabel}, opened)

	triage(inbox.Triage{Status: inbox.StatusIgnored})
	f.add(onBuild(lateDrop("hal", noon()), "1.6"))
	assert.Equal(t, inbox.StatusIgnored, f.onlyIssue().Status)

	notes, err := f.Notes(t.Context(), id)
	require.NoError(t, err)
	var history []string
	for _, note := range notes {
		history = append(history, note.Author+"|"+note.Action+"|"+note.Build+"|"+note.Text)
	}
	assert.Equal(t, []string{
		"mia|resolved|1.5|Raised the grace period", "|regressed|1.5|", "mia|resolved||", "|regressed||", "mia|ignored||",
	}, history)
}

func TestAResolvedIssueReopensOnlyForADropThatHadTheFix(t *testing.T) {
	f := newFixture(t)
	lastYear, later := time.Now().AddDate(-1, 0, 0), time.Now().Add(time.Minute)
	for i, test := range []struct {
		fixedIn, build string
		at             time.Time
		reopens        bool
	}{
		{"1.4.5", "1.3.9", later, false},
		{"1.4.5 ", "1.3.9", later, false},
		{"1.4.5", "1.4.5-rc.1", later, false},
		{"1.4.5", "1.4.5", later, true},
		{"1.5.0", "1.6.0", time.Now(), true},
		{"1.9", "1.10", later, true},
		{"1.4.5", "game@1.4.4+90", later, false},
		{"1.4.5+57", "1.4.5 (56)", later, false},
		{"1042", "1041", later, false},
		{"1.4.5", "", lastYear, false},
		{"1.4.5", "", later, true},
		{"", "7.0", lastYear, false},
		{"", "7.0", later, true},
		{"", "1.6.0", later, false},
		{"beaver", "aardvark", later, false},
		{"beaver", "9c0ffee", later, true},
		{"unseen", "9c0ffee", later, false},
	} {
		source := fmt.Sprint("s", i)
		add := func(build string, at time.Time) {
			report := withAttributes(lateDrop("ana", at), reconnect.Attributes{"build": build})
			f.importRows(source, report)
		}
		for _, known := range []string{"aardvark", "beaver", "9c0ffee", "1.6.0"} {
			add(known, noon())
		}
		id := f.issues("source:" + source)[0].ID
		require.NoError(t, f.Triage(t.Context(), id, "mia", inbox.Triage{Status: inbox.StatusResolved, Build: test.fixedIn}))
		add(test.build, test.at)
		assert.Equal(t, test.reopens, f.issues("source:" + source)[0].Regressed, "%+v", test)
	}
}

func TestAnAssigneeIsSearchable(t *testing.T) {
	f := newFixture(t)
	f.capture(lateDrop("ana", noon()), wrongRestore("ben", noon(), `{"gold":1}`, `{"gold":2}`))
	id := f.issues("finding:grace_expired")[0].ID
	require.NoError(t, f.Triage(t.Context(), id, "mia", inbox.Triage{Assignee: new(" Bea Ortiz ")}))

	assert.Equal(t, "Bea Ortiz", f.issues("assignee:bea*")[0].Assignee)
	assert.Equal(t, []string{"ana"}, f.players(`assignee:"bea ortiz"`))
	assert.Equal(t, []string{"ben"}, f.players("-has:assignee"))
	suggestions, err := f.Complete(t.Context(), "assignee:b", noon())
	require.NoError(t, err)
	assert.Equal(t, `assignee:"Bea Ortiz" `, suggestions[0].Query)

	require.NoError(t, f.Triage(t.Context(), id, "mia", inbox.Triage{Assignee: new("")}))
	assert.Empty(t, f.issues("has:assignee"))
}

func TestASearchAboutIssuesCountsOnlyThoseThatItLists(t *testing.T) {
	f := newFixture(t)
	twice := wrongRestore("ana", noon(), `{"gold":1}`, `{"gold":2}`)
	twice.Timeline[3].Active = []string{"s1", "s2"}
	f.capture(twice, cleanDrop("ben", noon()))
	require.NoError(t, f.Triage(t.Context(), f.issues("finding:state_mismatch")[0].ID, "mia", inbox.Triage{Status: inbox.StatusResolved}))

	assert.Empty(t, f.players("is:open finding:state_mismatch"))
	assert.Equal(t, []string{"ana"}, f.players("has:issue -is:resolved"))
	facets, err := f.Facets(t.Context(), f.query("is:open"))
	require.NoError(t, err)
	assert.Equal(t, []index.FacetValue{{Value: "duplicate_session", Count: 1, Query: "finding:duplicate_session"}}, facets[0].Values)
}

func TestBadTriageIsRefused(t *testing.T) {
	in := newFixture(t)
	require.ErrorIs(t, in.Triage(t.Context(), "missing", "mia", inbox.Triage{Note: "Hm"}), reconnect.ErrNotFound)
	for _, decision := range []inbox.Triage{{}, {Note: " \n"}, {Status: "done"}, {Status: inbox.StatusIgnored, Build: "1.5"}} {
		require.ErrorIs(t, in.Triage(t.Context(), "missing", "mia", decision), reconnect.ErrInvalid)
	}
}
