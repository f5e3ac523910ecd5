package checklist_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

func TestAScenarioBecomesEachPlayersFaults(t *testing.T) {
	s, err := scenario.Parse([]byte(`
name: Tunnel
players: [ana, ben, cy]
steps:
  - {at: 9s, player: ben, fault: suspend, for: 20s}
  - {at: 5s, player: ana, fault: cut}
  - {at: 6s, player: cy, fault: kick}
expect:
  ana: {kept: [admitted]}
  ben: {outcome: resumed}
`))
	require.NoError(t, err)
	game := checklist.Game{Terms: reconnect.Terms{Grace: 16_000}, RunsClient: true}
	check, err := checklist.FromScenario(s, game)
	require.NoError(t, err)

	cut := checklist.Step{At: 5 * time.Second, Fault: fault.Fault{Kind: fault.Cut, For: fault.DefaultFor}}
	sleep := checklist.Step{At: 9 * time.Second, Fault: fault.Fault{Kind: fault.Suspend, For: 20 * time.Second}}
	assert.Equal(t, checklist.Check{Name: "Tunnel", Omitted: []fault.Kind{fault.Kick}, Parts: []checklist.Part{
		{Player: "ana", Steps: []checklist.Step{cut}, Want: checklist.Resumption, Promises: []reconnect.Promise{reconnect.PromiseAdmitted}},
		{Player: "ben", Steps: []checklist.Step{sleep}, Want: checklist.Answer}, // past this game's grace period
	}}, check)

	game.Datagrams, game.RunsClient = true, false
	check, err = checklist.FromScenario(s, game)
	require.NoError(t, err)
	cut.Kind, cut.From, cut.Unseen = fault.Blackhole, checklist.EitherGivesUp, 8*time.Second
	sleep.Kind = fault.Blackhole
	assert.Equal(t, []checklist.Step{cut, sleep}, append(check.Parts[0].Steps, check.Parts[1].Steps...))
}

func TestACaseWhoseOldTokenExpiresCannotPassOnARealGame(t *testing.T) {
	for age, omitted := range map[string][]fault.Kind{"1m": nil, "4m50s": {fault.ExpiredToken}} {
		s, err := scenario.Parse([]byte("steps: [{at: 5s, fault: cut, for: 10s}]\ntoken_age: " + age))
		require.NoError(t, err)
		check, err := checklist.FromScenario(s, checklist.Game{Terms: reconnect.Terms{Grace: 16_000}})
		require.NoError(t, err)
		assert.Equal(t, omitted, check.Omitted, age)
	}
}

func TestACheckThatDoesNotApplyIsLeftOutAndNamed(t *testing.T) {
	game := checklist.Game{Terms: reconnect.Terms{Grace: reconnect.Forever}, RunsClient: true}
	checks, leftOut, err := checklist.BuiltIn(game)
	require.NoError(t, err)
	assert.Len(t, checks, len(checklist.BuiltInNames())-4)
	assert.Contains(t, leftOut, checklist.LeftOut{Name: "past_grace", Why: "the grace period is forever"})
	_, _, err = checklist.BuiltIn(game, "restart")
	assert.EqualError(t, err, "the check restart does not apply here: it needs a server that Rejoin starts")
}
