package tune_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
)

func TestAdviceAndCaveats(t *testing.T) {
	type (
		terms  = reconnect.Terms
		advice = map[string]terms
	)
	noAge := func(r *report) { r.TokenAge = nil }
	oldToken := func(r *report) { r.TokenAge = new(295 * second) }
	filed := func(r *report) { r.Kind = reconnect.Filed }
	timedOut := func(r *report) { r.Cause, r.Noticed = reconnect.Timeout, new(8*second) }
	inTrial := func(r *report) { r.Outcome, r.Reason, r.Policy.Grace = reconnect.OutcomeResumed, "", 60*second }
	ownWords := func(r *report) { r.Reason = "seat not found" }
	foundLate := func(r *report) { r.Findings = []reconnect.Finding{{Name: reconnect.FoundGraceExpired}} }
	quick := times(90, back(5*second))

	for _, test := range []struct {
		name     string
		question tune.Question
		drops    []reports
		advice   advice
		caveats  []string
		says     string
	}{
		{
			name: "no drops", advice: advice{}, caveats: []string{"too_few"},
		},
		{
			name:   "too few drops",
			drops:  []reports{times(50, back(5*second)), times(9, back(50*second))},
			advice: advice{}, caveats: []string{"too_few"},
		},
		{
			name:     "a higher target takes more drops",
			question: tune.Question{Target: 0.99},
			drops:    []reports{quick, times(10, back(50*second))},
			advice:   advice{}, caveats: []string{"too_few"},
		},
		{
			name:   "the shortest grace period that meets the target",
			drops:  []reports{quick, times(5, back(44_200)), times(5, back(100*second))},
			advice: advice{"grace": {Grace: 45 * second}, "token_lifetime": {}},
			says:   "A grace period of 45 s is the shortest that saves 95% of the 100 players who came back: 95% (88.8% to 97.8%) are back in time. It is now 30 s.",
		},
		{
			name:   "a refusal in the server's own words counts only if it is diagnosed as late",
			drops:  []reports{quick, times(10, back(50*second), ownWords, foundLate), times(10, back(90*second), ownWords)},
			advice: advice{"grace": {Grace: 50 * second}, "token_lifetime": {}},
		},
		{
			name:   "shortening, where late returns are seen",
			drops:  []reports{quick, times(1, back(100*second))},
			advice: advice{"grace": {Grace: 5 * second}, "token_lifetime": {}},
		},
		{
			name:  "the lifetime that a longer grace period needs",
			drops: []reports{quick, times(10, back(400*second))},
			advice: advice{
				"grace":          {Grace: 400 * second, TokenLifetime: 410 * second},
				"token_lifetime": {Grace: 400 * second, TokenLifetime: 410 * second},
			},
		},
		{
			name:   "no advice on lifetime without token ages",
			drops:  []reports{times(90, back(5*second), noAge), times(10, back(400*second), noAge)},
			advice: advice{"grace": {Grace: 400 * second}}, caveats: []string{"token_age_unknown"},
		},
		{
			name:   "a cluster just past the limit",
			drops:  []reports{quick, times(10, back(32*second))},
			advice: advice{"grace": {Grace: 32 * second}, "token_lifetime": {}, "cluster": {Grace: 36 * second}},
		},
		{
			name:   "a long even tail is no cluster",
			drops:  []reports{quick, times(8, back(28*second)), times(7, back(32*second)), times(15, back(50*second))},
			advice: advice{"grace": {Grace: 50 * second}, "token_lifetime": {}},
		},
		{
			name:  "the token is what kicks",
			drops: []reports{quick, times(3, back(50*second)), times(7, back(10*second), oldToken)},
			advice: advice{
				"token_kicks":    {TokenLifetime: 305 * second},
				"grace":          {Grace: 10 * second, TokenLifetime: 305 * second},
				"token_lifetime": {Grace: 10 * second, TokenLifetime: 305 * second},
			},
		},
		{
			name:   "a heartbeat timeout that is a moment too short",
			drops:  []reports{quick, times(1, back(50*second)), times(20, back(9*second), timedOut)},
			advice: advice{"grace": {Grace: 5 * second}, "token_lifetime": {}, "heartbeat": {HeartbeatTimeout: 10 * second}},
		},
		{
			name:   "clients that give up early",
			drops:  []reports{quick, times(20, back(10*second)), times(30, gone())},
			advice: advice{"trial": {Grace: 60 * second}, "clients_give_up": {}}, caveats: []string{"blind"},
		},
		{
			name:   "a blind source is offered a trial, never a shorter grace period",
			drops:  []reports{quick},
			advice: advice{"trial": {Grace: 60 * second}}, caveats: []string{"blind"},
		},
		{
			name:   "a trial is read by itself, not drowned in the blind drops around it",
			drops:  []reports{times(5000, back(5*second)), times(80, back(5*second), inTrial), times(20, back(50*second), inTrial)},
			advice: advice{"grace": {Grace: 50 * second}, "token_lifetime": {}}, caveats: []string{"blind"},
		},
		{
			name:     "a proposal beyond the longest return",
			question: tune.Question{Grace: new(120 * second)},
			drops:    []reports{quick, times(10, back(50*second))},
			advice:   advice{"grace": {Grace: 50 * second}, "token_lifetime": {}}, caveats: []string{"beyond_evidence"},
		},
		{
			name:     "overrides among the drops",
			question: tune.Question{Policy: longerOnCellular()},
			drops:    []reports{quick, times(10, back(40*second)), times(50, back(50*second), cellular)},
			advice:   advice{"grace": {Grace: 40 * second}, "token_lifetime": {}}, caveats: []string{"overrides"},
		},
		{
			name:     "a grace period that nothing gives is labelled",
			question: tune.Question{Assumed: true},
			drops:    []reports{times(100, back(50*second), func(r *report) { r.Policy = terms{} })},
			advice:   advice{"grace": {Grace: 50 * second}, "token_lifetime": {}}, caveats: []string{"grace_unknown"},
		},
		{
			name:   "filed reports alone are labelled",
			drops:  []reports{times(100, back(50*second), filed)},
			advice: advice{"grace": {Grace: 50 * second}, "token_lifetime": {}}, caveats: []string{"filed_only"},
		},
		{
			name:   "filed reports do not sway captures",
			drops:  []reports{times(100, back(50*second), filed), quick},
			advice: advice{"trial": {Grace: 60 * second}}, caveats: []string{"blind"},
		},
	} {
		t.Run(test.name, func(t *testing.T) {
			tuning := ask(test.question, test.drops...)
			got := advice{}
			var said, caveats []string
			for _, one := range tuning.Advice {
				got[one.Kind] = one.Terms
				said = append(said, one.Text)
			}
			for _, caveat := range tuning.Caveats {
				caveats = append(caveats, caveat.Kind)
			}
			assert.Equal(t, test.advice, got)
			assert.Equal(t, test.caveats, caveats)
			assert.True(t, test.says == "" || slices.Contains(said, test.says), said)
		})
	}
}
