package tune_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/tune"
)

func TestAProposalReachesItsPlayersAndCanBeUndone(t *testing.T) {
	for _, when := range []map[string]string{
		nil, {"connection": "Cellular"}, {"platform": "ios"}, {"connection": "cellular", "platform": "ios"},
	} {
		before, audience := longerOnCellular(), tune.Audience{when}
		if when == nil {
			audience = nil
		}
		after := tune.Proposal{Terms: reconnect.Terms{TokenLifetime: 900 * second}, When: audience}.Onto(before)

		want := before.For(tune.PlayerWith(when))
		want.TokenLifetime = 900 * second
		assert.Equal(t, want, after.For(tune.PlayerWith(when)), when)
		assert.Equal(t, longerOnCellular(), before, "the old policy is not written to")
		assert.Equal(t, before, tune.Change{Before: before, After: after}.Undo(after), when)
	}
}

func TestUndoKeepsLaterEdits(t *testing.T) {
	before := reconnect.DefaultPolicy()
	after := tune.Proposal{Terms: reconnect.Terms{Grace: 45 * second, TokenLifetime: 600 * second}}.Onto(before)

	present, want := longerOnCellular(), longerOnCellular()
	present.Grace, present.TokenLifetime, present.WhileAway = 45*second, 700*second, reconnect.Vulnerable
	want.Grace, want.TokenLifetime, want.WhileAway = 30*second, 700*second, reconnect.Vulnerable
	assert.Equal(t, want, tune.Change{Before: before, After: after}.Undo(present))
}

func TestUndoKeepsAValueThatWasEditedAndSetAgain(t *testing.T) {
	before, after := reconnect.DefaultPolicy(), longerOnCellular()
	after.Grace = 60 * second
	assert.Equal(t, after, tune.Change{Before: before, After: after}.Undo(before, after))
}

func TestAProposalNeitherHidesAnOverrideNorIsHidden(t *testing.T) {
	onCellular, onIOS := map[string]string{"connection": "cellular"}, map[string]string{"platform": "ios"}
	onBoth := map[string]string{"connection": "cellular", "platform": "ios"}
	policy := longerOnCellular()
	policy.Overrides = append(policy.Overrides, reconnect.Override{When: onBoth, Terms: reconnect.Terms{TokenRenew: second}})

	policy = tune.Proposal{Terms: reconnect.Terms{Grace: 90 * second}, When: tune.Audience{onBoth}}.Onto(policy)
	policy = tune.Proposal{Terms: reconnect.Terms{Grace: 45 * second}, When: tune.Audience{onIOS}}.Onto(policy)
	for grace, when := range map[tune.Millis]map[string]string{90: onBoth, 60: onCellular, 45: onIOS} {
		assert.Equal(t, grace*second, policy.For(tune.PlayerWith(when)).Grace, when)
	}
	assert.NoError(t, policy.CheckOverridesApply())
}
