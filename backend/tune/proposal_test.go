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
