package edge_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/server"
)

func TestANearDeadlineIsKeptInAMatchThatHadOnlyFarOnes(t *testing.T) {
	for step, set := range map[reconnect.Step]func(*stage){
		reconnect.Held:        func(s *stage) { s.policy.HeartbeatTimeout = 2000; s.join("ana") },
		reconnect.TokenIssued: func(s *stage) { s.policy.TokenRenew = 2000; s.join("ana") },
		reconnect.Released: func(s *stage) {
			ana := s.join("ana")
			s.wait(time.Second)
			s.policy.Grace = 2000
			ana.Hangup()
		},
	} {
		s := newStage(t, server.Config{})
		s.join("ben")
		s.wait(time.Second)
		set(s)
		due := s.Now().Add(2 * time.Second)
		s.wait(3 * time.Second)
		require.Len(t, s.all(step), 1, step)
		assert.WithinRange(t, s.all(step)[0].At, due, due.Add(50*time.Millisecond), step)
	}
}
