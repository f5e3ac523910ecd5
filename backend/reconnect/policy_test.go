package reconnect_test

import (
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
