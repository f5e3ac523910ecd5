package scenario_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

func rewritten(t *testing.T, source string) string {
	t.Helper()
	s, err := scenario.Parse([]byte(source))
	require.NoError(t, err)
	s.Steps = slices.Clone(s.Steps)
	s.Policy.Grace, s.Steps[0].For = reconnect.Forever, 45*time.Second
	s.Expect = map[string]scenario.Expectation{s.Cast()[0]: {Outcome: reconnect.OutcomeResumed}}

	text := s.Rewrite([]byte(source))
	read, err := scenario.Parse(text)
	require.NoError(t, err)
	require.Equal(t, s, read)
	return string(text)
}

func TestARewriteChangesOnlyWhatWasVaried(t *testing.T) {
	for source, want := range map[string]string{
		`# Ours
policy: {grace: 30s, token_lifetime: 300s} # as in production
bugs: [] # none

steps:
  # The lift
  - {at: 5s, player: ana, fault: cut, for: 10s} # guessed
  - {at: 90s, player: ana, fault: cut}
expect:
  ana: {outcome: refused, reason: grace_expired}
`: `# Ours
policy: {grace: forever, token_lifetime: 300s} # as in production
bugs: [] # none

steps:
  # The lift
  - {at: 5s, player: ana, fault: cut, for: 45s} # guessed
  - {at: 90s, player: ana, fault: cut}
expect:
  ana: {outcome: resumed}
`,
		`policy:
    token_lifetime: 1h # long
steps:
- fault: cut # the lift
  at: 5s
`: `policy:
    token_lifetime: 1h # long
    grace: forever
steps:
- fault: cut # the lift
  at: 5s
  for: 45s
expect:
  ana: {outcome: resumed}
`,
	} {
		assert.Equal(t, want, rewritten(t, source))
	}
}

func TestEveryBuiltInKeepsItsCommentsThroughARewrite(t *testing.T) {
	builtins, err := scenario.Builtins()
	require.NoError(t, err)
	for _, builtin := range builtins {
		assert.Contains(t, rewritten(t, "# Ours\n"+string(builtin.Source)), "# Ours", builtin.ID)
	}
}

func TestAnyLayoutCanBeRewritten(t *testing.T) {
	for _, source := range []string{
		`{"steps": [{"at": "5s", "fault": "cut"}], "policy": {}}`,
		"\ufeffpolicy:\r\nexpect:\r\nsteps: [{fault: cut}]\r\n",
		"%YAML 1.2\n---\ndescription: |\n  Two\n  lines\nsteps: [{fault: cut}]\nexpect:\n  ana:\n...\n",
	} {
		assert.Contains(t, rewritten(t, source), "forever")
	}
}
