package edge_test

import (
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/edge"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/server"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// stage is a server whose clients are scripted by a test.
type stage struct {
	*edge.Edge
	t      *testing.T
	policy reconnect.Policy
	events []reconnect.Event
}

// newStage has a long heartbeat timeout, so that scripts need not ping.
func newStage(t *testing.T, config server.Config) *stage {
	t.Helper()
	return newStageAt(t, time.Unix(1000, 0), config)
}

func newStageAt(t *testing.T, start time.Time, config server.Config) *stage {
	t.Helper()
	s := &stage{t: t, policy: reconnect.DefaultPolicy()}
	s.policy.HeartbeatTimeout = 3_600_000
	config.Key = []byte("key")
	config.Policy = func() reconnect.Policy { return s.policy }
	config.Observe = func(event reconnect.Event) { s.events = append(s.events, event) }
	s.Edge = edge.New(start.UTC(), config)
	return s
}

func (s *stage) wait(d time.Duration) { s.Advance(s.Now().Add(d)) }

func (s *stage) inject(kind fault.Kind, d time.Duration) {
	require.NoError(s.t, s.Inject("ana", fault.Fault{Kind: kind, For: d}))
}

func (s *stage) ana() arena.Avatar {
	_, match, seated := s.Server.Seat("ana")
	require.True(s.t, seated)
	return *match.View().Player("ana")
}

func (s *stage) all(step reconnect.Step) []reconnect.Event {
	return slices.DeleteFunc(slices.Clone(s.events), func(event reconnect.Event) bool { return event.Step != step })
}

type client struct {
	*edge.Conn
	inbox  []*wire.Message
	closed bool
}

func (c *client) Deliver(message *wire.Message) { c.inbox = append(c.inbox, message) }
func (c *client) Close()                        { c.closed = true }

// answer is the reply to the join or resume.
func (c *client) answer() *wire.Message { return c.inbox[0] }

func (c *client) acknowledge() *client {
	c.Send(&wire.Message{Type: wire.Ack, Serial: c.answer().Serial})
	return c
}

func (s *stage) dial(caller wire.Caller, greeting wire.Message) *client {
	c := &client{}
	c.Conn = s.Dial(caller, c)
	c.Send(&greeting)
	return c
}

func (s *stage) join(player string) *client {
	return s.dial(wire.Caller{Player: player}, wire.Message{Type: wire.Join})
}

// resume comes back as ana, with the token that an earlier connection was welcomed with.
func (s *stage) resume(earlier *client) *client {
	return s.dial(wire.Caller{Player: "ana"}, wire.Message{Type: wire.Resume, Token: earlier.answer().Token})
}
