package diagnose_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/explain"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
)

func TestMain(m *testing.M) { timelinetest.Seeded(m) }

const (
	joined   = "0 joined s1 token=a expires=300;"
	cut      = joined + "60 dropped s1; 60 detected s1; 60 held s1 connection_lost;"
	halfOpen = joined + "60 dropped s1; 60 detected s1;"
	resume   = "62 attempted s2 token=a; 62 accepted s2 token=b; 62.1 synced s2;"
)

func report(t *testing.T, script string) reconnect.Report {
	t.Helper()
	return reconnect.Report{Policy: reconnect.DefaultPolicy().Terms, Timeline: timelinetest.Events(t, script)}
}

// verdict spells a diagnosis as "outcome reason: finding finding".
func verdict(r reconnect.Report) string {
	text := strings.TrimSpace(string(r.Outcome)+" "+string(r.Reason)) + ":"
	for _, finding := range r.Findings {
		text += " " + string(finding.Name)
	}
	return text
}

func asJSON(t require.TestingT, value any) string {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

// stable requires that a report, once stored, diagnoses to itself.
func stable(t require.TestingT, diagnosed reconnect.Report) {
	var stored reconnect.Report
	require.NoError(t, json.Unmarshal([]byte(asJSON(t, diagnosed)), &stored))
	require.JSONEq(t, asJSON(t, diagnosed), asJSON(t, diagnose.Diagnose(stored)))
}

func TestSummary(t *testing.T) {
	for name, c := range map[string]struct{ script, want string }{
		"noticed by timeout": {
			halfOpen + "68 held s1 timeout; 72 attempted s2 token=a; 72.02 accepted s2",
			`{"outcome":"resumed","cause":"timeout","gap_ms":12000,"noticed_ms":8000,"token_age_ms":60000,"slot_held":true}`,
		},
		"the resume came first": {
			halfOpen + resume + "62 closed s1 replaced",
			`{"outcome":"resumed","cause":"replaced","gap_ms":2000,"noticed_ms":2000,"token_age_ms":60000,"slot_held":true}`,
		},
		"the gap ends at the first attempt": {
			cut + "61 attempted s2; 61 accepted s2; 61 dropped s2; 61 held s2; 65 attempted s3; 65 accepted s3; 65 synced s3",
			`{"outcome":"resumed","cause":"connection_lost","gap_ms":1000,"noticed_ms":0,"token_age_ms":60000,"slot_held":true}`,
		},
		"a renewal makes the token younger": {
			cut + "50 token_issued s1 token=b; 90 released s1 grace_expired",
			`{"outcome":"never_returned","reason":"grace_expired","cause":"connection_lost","noticed_ms":0,"token_age_ms":10000}`,
		},
		"a client cannot know when the server noticed": {
			"60 dropped -; 61 detected -; 100 attempted -; 100 refused - grace_expired",
			`{"outcome":"refused","reason":"grace_expired","gap_ms":40000,"slot_held":false}`,
		},
		"a healed silence is not the drop": {
			"10 dropped s1; 60 dropped s1; 68 held s1 timeout",
			`{"outcome":"unknown","cause":"timeout","noticed_ms":8000}`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			summary := diagnose.Diagnose(report(t, c.script)).Summary
			assert.Equal(t, timelinetest.At(60), summary.At)
			summary.At = reconnect.Summary{}.At
			assert.JSONEq(t, c.want, asJSON(t, summary))
		})
	}
}

func TestSummaryOnlyReports(t *testing.T) {
	const policy = `"policy":{"grace_ms":30000,"token_lifetime_ms":60000},`
	for _, c := range []struct{ fields, want, evidence string }{
		{policy + `"outcome":"resumed","gap_ms":4000`, "resumed:", ""},
		{policy + `"outcome":"refused","reason":"grace_expired","gap_ms":42000,"noticed_ms":8000`, "refused grace_expired: grace_expired", `{"over_ms":4000}`},
		{`"outcome":"refused","reason":"grace_expired"`, "refused grace_expired: grace_expired", `{}`},
		{policy + `"outcome":"refused","reason":"token_expired","gap_ms":9000,"token_age_ms":55000`, "refused token_expired: token_too_short", `{"over_ms":4000}`},
		{policy + `"outcome":"refused","reason":"token_expired","gap_ms":70000`, "refused token_expired: grace_expired", `{"over_ms":40000}`},
		{policy + `"outcome":"started_over","gap_ms":30000`, "started_over: no_recovery", `{}`},
		{policy + `"outcome":"started_over","gap_ms":30001`, "started_over: grace_expired", `{"over_ms":1}`},
		{`"outcome":"started_over","gap_ms":1000`, "started_over:", ""},
		{`"outcome":"refused","reason":"already_connected"`, "refused already_connected: rejoin_blocked", `{}`},
		{`"outcome":"refused","reason":"token_used"`, "refused token_used: token_rejected", `{}`},
		{`"outcome":"ended","reason":"kicked"`, "ended kicked: removed_by_logic", `{}`},
		{`"message":"it broke"`, "unknown:", ""},
		{`"outcome":"resumed","match_size":5,"dropped_together":3`, "resumed: server_failure", `{}`},
		{`"outcome":"resumed","match_size":6,"dropped_together":3`, "resumed:", ""},
		{`"outcome":"resumed","match_size":2,"dropped_together":2`, "resumed:", ""},
	} {
		t.Run(c.fields, func(t *testing.T) {
			var r reconnect.Report
			require.NoError(t, json.Unmarshal([]byte("{"+c.fields+"}"), &r))
			r = diagnose.Diagnose(r)
			require.Equal(t, c.want, verdict(r))
			require.NotNil(t, r.Findings)
			if c.evidence != "" {
				assert.JSONEq(t, c.evidence, asJSON(t, r.Findings[0].Evidence))
			}
			stable(t, r)
		})
	}
}

func TestAnUnsortedTimelineIsSortedInACopy(t *testing.T) {
	sorted := report(t, joined+"60 dropped s1; 68 held s1 timeout; 99 attempted s2; 99.1 refused s2 grace_expired")
	reversed := sorted
	reversed.Timeline = slices.Clone(sorted.Timeline)
	slices.Reverse(reversed.Timeline)
	assert.Equal(t, diagnose.Diagnose(sorted), diagnose.Diagnose(reversed))
	assert.Equal(t, reconnect.Refused, reversed.Timeline[0].Step)
}

func TestAnyTimelineDiagnosesToItselfAndCanBeExplained(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := reconnect.Report{Timeline: timelinetest.Jumble().Draw(t, "timeline"), ChangesComplete: rapid.Bool().Draw(t, "complete")}
		if rapid.Bool().Draw(t, "has policy") {
			r.Policy = reconnect.DefaultPolicy().Terms
		}
		r = diagnose.Diagnose(r)
		stable(t, r)
		explanation := explain.Report(r)
		require.Len(t, explanation.Steps, len(r.Timeline))
		require.NotContains(t, asJSON(t, explanation), "%!")
	})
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
		5 refused s2 kicked; 6 restored s3 state={}; 7 synced s3; 8 released s3; 9 playing s3 slot=a seq=1 count=1; 9 failed s3; 9 gave_up s3`)
	for _, c := range diagnose.SeenInReport(&full).Coverage() {
		assert.True(t, c.Possible, c.Name)
	}
}
