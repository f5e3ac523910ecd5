package explain_test

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/explain"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
)

const (
	joined   = "0 joined s1 token=a expires=300;"
	halfOpen = joined + "60 dropped s1; 60 detected s1;"
	resume   = "62 attempted s2 token=a; 62 accepted s2 token=b; 62.1 synced s2;"
)

func report(t *testing.T, script string) reconnect.Report {
	t.Helper()
	return reconnect.Report{Policy: reconnect.DefaultPolicy().Terms, Timeline: timelinetest.Events(t, script)}
}

func asJSON(t *testing.T, value any) string {
	t.Helper()
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

func explained(t *testing.T, script string) explain.Explanation {
	t.Helper()
	return explain.Report(diagnose.Diagnose(report(t, script)))
}

func TestExplainAGhost(t *testing.T) {
	e := explained(t, halfOpen+resume+"68 closed s1 timeout")

	assert.Equal(t, "The server kept the old session s1 open for 6 s after it let in the new session s2.", e.Verdict)
	assert.Equal(t, reconnect.ClassBug, e.Class)
	assert.Equal(t, explain.StepRow{
		Step: reconnect.Accepted, Label: "Resume accepted", Session: "s2", At: 2000, Broken: true, Note: "Duplicate session",
	}, e.Steps[4])
	assert.Equal(t, explain.SessionBar{
		ID: "s1", Role: "old", Span: explain.Span{From: -60_000, To: 8000}, Reason: reconnect.Timeout,
		Ghost: &explain.Span{From: 0, To: 8000}, Overlap: &explain.Span{From: 2000, To: 8000},
	}, e.Sessions[0])
	assert.True(t, e.Sessions[1].Open)
	assert.JSONEq(t, `[
		{"fingerprint":"a","session":"s1","issued_ms":-60000,"expires_ms":240000,"presented_ms":[2000]},
		{"fingerprint":"b","session":"s2","issued_ms":2000}]`, asJSON(t, e.Tokens))
}

func TestExplainALateReturn(t *testing.T) {
	e := explained(t, halfOpen+"68 held s1 timeout; 98 released s1 grace_expired; 100 attempted s2 token=a; 100 refused s2 grace_expired")

	assert.JSONEq(t, `{"summary":"Back after 40 s, which is 2 s too late for the 30 s grace period.",
		"gap_ms":40000,"grace":{"from_ms":8000,"to_ms":38000},"token_expires_ms":240000,"late":true}`, asJSON(t, e.Gap))
	assert.Equal(t, &explain.Span{From: 8000, To: 38_000}, e.Sessions[0].Held)
}

func TestExplainStates(t *testing.T) {
	e := explained(t, `60 dropped s1 state={"bag":["<a>"],"score":3}; 60 held s1 state={"bag":["<a>"],"score":3}; 61 changed - score=4
		62 accepted s2; 62 restored s2 state={"bag":["<a>"],"score":3}`)

	require.Len(t, e.States.Columns, 5)
	assert.Equal(t, explain.StateRow{Path: "/score", Values: []string{"3", "3", "4", "4", "3"}, Differs: true, Varies: true}, e.States.Rows[0])
	assert.Equal(t, `["<a>"]`, e.States.Rows[1].Values[0])
	assert.False(t, e.States.Rows[1].Differs)
	assert.Equal(t, "scored", e.States.Changes[0].What)
}

func TestAnUnprovenPromiseSaysWhatToSend(t *testing.T) {
	e := explained(t, joined+`60 dropped s1 state={}; 60 held s1 state={};`+resume+`62 restored s2 state={}`)

	assert.Equal(t, "The player resumed after 2 s. Not shown: restored, delivered, playing.", e.Verdict)
	require.Len(t, e.Promises, 8)
	for _, row := range e.Promises {
		assert.Equal(t, row.Standing == reconnect.Unproven, row.Send != "", row.Name)
	}
	assert.Equal(t, "`live_state` on `restored`, or a `patch` on every `changed`", e.Promises[5].Send)
}

func TestALongValueShowsWhereItDiffers(t *testing.T) {
	const bag = `["sword","shield","potion","rope","torch","map","key"`
	row := explained(t, `62 accepted s2; 62 restored s2 state={"bag":`+bag+`]} live={"bag":`+bag+`,"crown"]}`).States.Rows[0]
	assert.Equal(t, []string{`…p","key","crown"]`, `…p","key"]`}, row.Short)
	assert.Equal(t, bag+`]`, row.Values[1])
}

func TestALongIDIsShortInASentenceAndWholeInTheEvidence(t *testing.T) {
	const old, newer = "0f8fad5b-d9cb-469f-a165-70867728950e", "7c9e6679-7425-40de-944b-e07fc1f90ae7"
	e := explained(t, "0 joined "+old+"; 62 accepted "+newer+"; 68 closed "+old+" timeout")
	assert.Equal(t, "The server kept the old session 0f8fad5b…28950e open for 6 s after it let in the new session 7c9e6679…f90ae7.", e.Verdict)
	assert.Equal(t, []string{old, newer}, e.Findings[0].Evidence.Sessions)
}

func TestExplainKeepsTheFindingsOfAReportThatLostItsTimeline(t *testing.T) {
	r := diagnose.Diagnose(report(t, halfOpen+resume+"68 closed s1 timeout"))
	r.Timeline = nil
	assert.Equal(t, r.Findings[0].Summary, explain.Report(r).Verdict)
}

func TestAnOldSaveIsMarkedInTheStates(t *testing.T) {
	r := report(t, `60 dropped s1 tick=10 state={"score":3}; 60 held s1 tick=9 state={"score":2};
		62 accepted s2; 62 restored s2 state={"score":2} live={"score":2}`)
	states := explain.Report(diagnose.Diagnose(r)).States
	assert.Equal(t, "The held state is older than the client's last one, at /score.", states.Summary)
	assert.True(t, states.Rows[0].Differs)
}

func TestThePolicyAloneDoesNotMakeATokenExpire(t *testing.T) {
	report := reconnect.Report{Policy: reconnect.Terms{Grace: 30_000, TokenLifetime: 60_000}}
	report.Outcome, report.Gap, report.TokenAge = reconnect.OutcomeResumed, new(reconnect.Millis(20_000)), new(reconnect.Millis(50_000))
	assert.Nil(t, explain.Report(diagnose.Diagnose(report)).Gap.TokenEnd)

	report.Outcome, report.Reason = reconnect.OutcomeRefused, reconnect.TokenExpired
	assert.Equal(t, new(reconnect.Millis(10_000)), explain.Report(diagnose.Diagnose(report)).Gap.TokenEnd)
}
