package diagnose_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func explain(t *testing.T, script string) diagnose.Explanation {
	t.Helper()
	return diagnose.Explain(diagnose.Diagnose(report(t, script)))
}

func TestExplainAGhost(t *testing.T) {
	e := explain(t, halfOpen+resume+"68 closed s1 timeout")

	assert.Equal(t, "The server kept the old session s1 open for 6 s after it let in the new session s2.", e.Verdict)
	assert.Equal(t, reconnect.ClassBug, e.Class)
	assert.Equal(t, diagnose.StepRow{
		Step: reconnect.Accepted, Label: "Resume accepted", Session: "s2", At: 2000, Broken: true, Note: "Duplicate session",
	}, e.Steps[4])
	assert.Equal(t, diagnose.SessionBar{
		ID: "s1", Role: "old", Span: diagnose.Span{From: -60_000, To: 8000}, Reason: reconnect.Timeout,
		Ghost: &diagnose.Span{From: 0, To: 8000}, Overlap: &diagnose.Span{From: 2000, To: 8000},
	}, e.Sessions[0])
	assert.True(t, e.Sessions[1].Open)
	assert.JSONEq(t, `[
		{"fingerprint":"a","session":"s1","issued_ms":-60000,"expires_ms":240000,"presented_ms":[2000]},
		{"fingerprint":"b","session":"s2","issued_ms":2000}]`, asJSON(t, e.Tokens))
}

func TestExplainALateReturn(t *testing.T) {
	e := explain(t, halfOpen+"68 held s1 timeout; 98 released s1 grace_expired; 100 attempted s2 token=a; 100 refused s2 grace_expired")

	assert.JSONEq(t, `{"summary":"Back after 40 s, which is 2 s too late for the 30 s grace period.",
		"gap_ms":40000,"grace":{"from_ms":8000,"to_ms":38000},"token_expires_ms":240000,"late":true}`, asJSON(t, e.Gap))
	assert.Equal(t, &diagnose.Span{From: 8000, To: 38_000}, e.Sessions[0].Held)
	assert.Empty(t, e.Missing)
}

func TestExplainStates(t *testing.T) {
	e := explain(t, `60 dropped s1 state={"bag":["<a>"],"score":3}; 60 held s1 state={"bag":["<a>"],"score":3}; 61 changed - score=4
		62 accepted s2; 62 restored s2 state={"bag":["<a>"],"score":3}`)

	require.Len(t, e.States.Columns, 5)
	assert.Equal(t, diagnose.StateRow{Path: "/score", Values: []string{"3", "3", "4", "4", "3"}, Differs: true, Varies: true}, e.States.Rows[0])
	assert.Equal(t, `["<a>"]`, e.States.Rows[1].Values[0])
	assert.False(t, e.States.Rows[1].Differs)
	assert.Equal(t, "scored", e.States.Changes[0].What)
}

func TestExplainNamesTheMissingField(t *testing.T) {
	e := explain(t, joined+`60 dropped s1 state={}; 60 held s1 state={}; 62 attempted s2; 62 accepted s2; 62 restored s2 state={}`)

	require.Len(t, e.Missing, 1)
	assert.Contains(t, e.Missing[0].Send, "`live_state`")
	assert.Equal(t, reconnect.FoundStaleRestore, e.Missing[0].Settles[0].Name)
}

func TestExplainKeepsTheFindingsOfAReportThatLostItsTimeline(t *testing.T) {
	r := diagnose.Diagnose(report(t, halfOpen+resume+"68 closed s1 timeout"))
	r.Timeline = nil
	assert.Equal(t, r.Findings[0].Summary, diagnose.Explain(r).Verdict)
}

func TestCoverageGrowsWithTheEvidence(t *testing.T) {
	sparse := report(t, "0 joined s1; 9 closed s1")
	var possible []reconnect.FindingName
	for _, c := range diagnose.SeenInReport(&sparse).Coverage() {
		assert.Equal(t, c.Possible, len(c.Send) == 0)
		assert.NotContains(t, c.Send, "")
		if c.Possible {
			possible = append(possible, c.Name)
		}
	}
	assert.Equal(t, []reconnect.FindingName{reconnect.FoundDuplicateSession, reconnect.FoundNoRecovery}, possible)

	full := report(t, joined+`1 dropped s1 state={}; 2 held s1 timeout state={}; 3 changed - score=1; 4 attempted s2
		5 refused s2 kicked; 6 restored s3 state={}; 7 synced s3; 8 released s3`)
	for _, c := range diagnose.SeenInReport(&full).Coverage() {
		assert.True(t, c.Possible, c.Name)
	}
}

func TestAnOldSaveIsMarkedInTheStates(t *testing.T) {
	r := report(t, `60 dropped s1 tick=10 state={"score":3}; 60 held s1 tick=9 state={"score":2};
		62 accepted s2; 62 restored s2 state={"score":2} live={"score":2}`)
	states := diagnose.Explain(diagnose.Diagnose(r)).States
	assert.Equal(t, "The held state is older than the client's last one, at /score.", states.Summary)
	assert.True(t, states.Rows[0].Differs)
}

func TestThePolicyAloneDoesNotMakeATokenExpire(t *testing.T) {
	report := reconnect.Report{Policy: reconnect.Terms{Grace: 30_000, TokenLifetime: 60_000}}
	report.Outcome, report.Gap, report.TokenAge = reconnect.OutcomeResumed, new(reconnect.Millis(20_000)), new(reconnect.Millis(50_000))
	assert.Nil(t, diagnose.Explain(diagnose.Diagnose(report)).Gap.TokenEnd)

	report.Outcome, report.Reason = reconnect.OutcomeRefused, reconnect.TokenExpired
	assert.Equal(t, new(reconnect.Millis(10_000)), diagnose.Explain(diagnose.Diagnose(report)).Gap.TokenEnd)
}
