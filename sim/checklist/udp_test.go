package checklist_test

import (
	"errors"
	"fmt"
	"net"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
	"github.com/rejoin-console/rejoin/sim/tap"
	"github.com/rejoin-console/rejoin/sim/tap/protocol"
)

// sendDatagrams plays from one port or, given a timeout, from a new one after each such silence.
func sendDatagrams() {
	timeout := time.Hour
	if len(os.Args) > 1 {
		timeout, _ = time.ParseDuration(os.Args[1])
	}
	for {
		conn, _ := net.Dial("udp", strings.TrimPrefix(os.Getenv("REJOIN_URL"), "udp://"))
		go func() {
			for ticks := time.Tick(50 * time.Millisecond); ; <-ticks {
				if _, err := conn.Write([]byte("ana")); errors.Is(err, net.ErrClosed) {
					return
				}
			}
		}()
		for err := error(nil); !os.IsTimeout(err); _, err = conn.Read(make([]byte, 16)) {
			_ = conn.SetReadDeadline(time.Now().Add(timeout))
		}
		conn.Close()
	}
}

// udpServer is a one-player game that echoes datagrams and reports its sessions.
type udpServer struct {
	suite *checklist.Suite
	// byAddress is the usual mistake: a new port is a new player, and the old one
	// stays in the world for a while.
	byAddress bool

	sessions int
	address  string // empty while the slot is held
}

func (s *udpServer) report(step reconnect.Step, session int, reason reconnect.Reason) {
	s.suite.Observe([]reconnect.Event{{
		At: time.Now().UTC(), Step: step, Player: "ana", Match: "m-1", Session: fmt.Sprint("s", session), Reason: reason,
	}})
}

func (s *udpServer) serve(socket net.PacketConn) {
	const timeout = 3 * time.Second
	for buffer := make([]byte, 16); ; {
		_ = socket.SetReadDeadline(time.Now().Add(timeout))
		n, from, err := socket.ReadFrom(buffer)
		switch {
		case os.IsTimeout(err) && s.address != "":
			s.address = ""
			s.report(reconnect.Held, s.sessions, reconnect.Timeout)
		case os.IsTimeout(err):
		case err != nil:
			return
		default:
			s.hear(from.String())
			_, _ = socket.WriteTo(buffer[:n], from)
		}
	}
}

func (s *udpServer) hear(address string) {
	switch old := s.sessions; {
	case old == 0:
		s.sessions++
		s.report(reconnect.Joined, s.sessions, "")
	case s.address == "":
		s.sessions++
		s.report(reconnect.Accepted, s.sessions, "")
	case s.address != address && s.byAddress:
		s.sessions++
		s.report(reconnect.Joined, s.sessions, "")
		time.AfterFunc(time.Second, func() { s.report(reconnect.Closed, old, reconnect.Timeout) })
	}
	s.address = address
}

func checkUDP(t *testing.T, server *udpServer, only string, clientArgs ...string) checklist.Result {
	t.Helper()
	t.Parallel()
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	require.NoError(t, err)
	defer socket.Close()
	server.suite = &checklist.Suite{
		Server:  checklist.Server{Protocol: protocol.UDP, Grace: 4 * time.Second, SendsEvents: true},
		Tap:     tap.Config{Upstream: "udp://" + socket.LocalAddr().String()},
		Command: append([]string{"udp-client"}, clientArgs...),
	}
	go server.serve(socket)
	return run(t, server.suite, only)[0]
}

func TestUDPDropIsOneReportWithBothWitnesses(t *testing.T) {
	result := checkUDP(t, &udpServer{}, "blackhole")
	assert.Empty(t, result.Failures)
	require.Len(t, result.Reports, 1)
	var story []string
	for _, event := range result.Reports[0].Timeline {
		story = append(story, fmt.Sprint(event.Step, event.Fault))
	}
	assert.Subset(t, story, []string{"droppedblackhole", "held", "accepted"})
	assert.Equal(t, reconnect.OutcomeResumed, result.Reports[0].Outcome)
}

func TestUDPOutageIsTimedFromTheServersNoticeThoughTheClientGivesUpFirst(t *testing.T) {
	result := checkUDP(t, &udpServer{}, "inside_grace", "2500ms")
	require.NotEmpty(t, result.Reports)
	report := result.Reports[len(result.Reports)-1]
	require.NotNil(t, report.Gap)
	require.NotNil(t, report.Noticed)
	assert.GreaterOrEqual(t, (*report.Gap - *report.Noticed).Duration(), 2*time.Second, "half the grace period")
}

func TestUDPServerThatFollowsARebindPasses(t *testing.T) {
	assert.Empty(t, checkUDP(t, &udpServer{}, "rebind").Failures)
}

func TestUDPServerThatKnowsPlayersByAddressLeavesAGhost(t *testing.T) {
	result := checkUDP(t, &udpServer{byAddress: true}, "rebind")
	assert.Contains(t, strings.Join(result.Failures, " "), reconnect.FoundDuplicateSession)
}
