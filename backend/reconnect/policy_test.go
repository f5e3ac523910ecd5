package reconnect_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func withOverrides() reconnect.Policy {
	policy := reconnect.DefaultPolicy()
	policy.Overrides = []reconnect.Override{
		{When: map[string]string{"connection": "cellular", "season": "3"}, Terms: reconnect.Terms{Grace: 280_000}},
		{When: map[string]string{"connection": "cellular"}, Terms: reconnect.Terms{Grace: 60_000}},
	}
	return policy
}

func TestTheFirstMatchingOverrideApplies(t *testing.T) {
	policy := withOverrides()
	assert.EqualValues(t, 280_000, policy.For(reconnect.Attributes{"connection": "cellular", "season": 3.0}).Grace)
	assert.EqualValues(t, 60_000, policy.For(reconnect.Attributes{"connection": "Cellular"}).Grace)
	assert.EqualValues(t, 300_000, policy.For(reconnect.Attributes{"connection": "cellular"}).TokenLifetime)
	assert.Equal(t, policy.Terms, policy.For(reconnect.Attributes{"connection": "wired"}))
}

func TestWarningsNameWhomTheyConcern(t *testing.T) {
	assert.Empty(t, reconnect.DefaultPolicy().Warnings())

	warnings := withOverrides().Warnings()
	require.Len(t, warnings, 1)
	assert.Contains(t, warnings[0], "For connection cellular and season 3: A token can expire inside the grace period")
}

func TestOverridesOfDifferentValuesBothHold(t *testing.T) {
	policy := withOverrides()
	ios := reconnect.Override{When: map[string]string{"platform": "ios"}, Terms: reconnect.Terms{TokenLifetime: 900_000}}
	policy.Overrides = slices.Insert(policy.Overrides, 0, ios)
	terms := policy.For(reconnect.Attributes{"connection": "cellular", "platform": "ios"})
	assert.Equal(t, []reconnect.Millis{60_000, 900_000}, []reconnect.Millis{terms.Grace, terms.TokenLifetime})
}

func TestTheFirstMatchOfAFlattenedPolicyGivesTheSameTerms(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	some := func() map[string]string {
		attributes := map[string]string{}
		for range 1 + random.IntN(3) {
			attributes[strconv.Itoa(random.IntN(3))] = []string{"a", "A", "b"}[random.IntN(3)]
		}
		return attributes
	}
	maybe := func() reconnect.Millis { return reconnect.Millis(random.IntN(2) * (1 + random.IntN(1000))) }
	for range 500 {
		policy := reconnect.DefaultPolicy()
		for range random.IntN(7) {
			terms := reconnect.Terms{Grace: maybe(), TokenLifetime: maybe(), TokenRenew: maybe()}
			policy.Overrides = append(policy.Overrides, reconnect.Override{When: some(), Terms: terms})
		}
		flat := policy.Flattened().Overrides
		require.NoError(t, policy.Flattened().CheckOverridesApply())
		for range 20 {
			player, firstMatch := reconnect.Attributes{}, policy.Terms
			for name, value := range some() {
				player[name] = value
			}
			if i := slices.IndexFunc(flat, func(o reconnect.Override) bool { return o.Matches(player) }); i >= 0 {
				firstMatch = flat[i].Or(policy.Terms)
			}
			require.Equal(t, policy.For(player), firstMatch, "%v under %v", player, policy)
		}
	}
}

func TestTooManyCombinationsAreRefused(t *testing.T) {
	policy := reconnect.DefaultPolicy()
	for name, terms := range []reconnect.Terms{{Grace: 1000}, {TokenLifetime: 1000}, {TokenRenew: 1000}} {
		for value := range 30 {
			when := map[string]string{strconv.Itoa(name): strconv.Itoa(value)}
			policy.Overrides = append(policy.Overrides, reconnect.Override{When: when, Terms: terms})
		}
	}
	assert.ErrorContains(t, policy.Validate(), "combine in over 2000 ways")
}
