package checklist_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/checklist"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

func TestAScenarioBecomesEachPlayersNetworkFaults(t *testing.T) {
	s, err := scenario.Parse([]byte(`
name: Tunnel
players: [ana, ben, cy, dee]
steps:
  - {at: 9s, player: ben, fault: suspend, for: 20s}
  - {at: 5s, fault: cut}
  - {at: 6s, player: cy, fault: kick}
expect:
  ana: {outcome: resumed}
`))
	require.NoError(t, err)
	checks, omitted := checklist.FromScenario(s, checklist.Server{Protocol: protocol.Colyseus})

	cut := checklist.Step{At: 5 * time.Second, Fault: fault.Fault{Kind: fault.Cut, For: fault.DefaultFor}}
	silence := checklist.Step{At: 9 * time.Second, Fault: fault.Fault{Kind: fault.Blackhole, For: 20 * time.Second}}
	assert.Equal(t, []checklist.Check{
		{Name: "Tunnel", Steps: []checklist.Step{cut}, Want: checklist.Resumption, Outlasts: true},
		{Name: "Tunnel (ben)", Steps: []checklist.Step{cut, silence}, Outlasts: true},
	}, checks)
	assert.Equal(t, []fault.Kind{fault.Kick}, omitted)

	checks, _ = checklist.FromScenario(s, checklist.Server{Protocol: protocol.UDP, SendsEvents: true})
	cut.Kind, cut.From = fault.Blackhole, checklist.EitherGivesUp
	assert.Equal(t, []checklist.Step{cut, silence}, checks[1].Steps)
}
