package bot

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// script is a file in testdata: what happens to the client of the player "ana",
// whose id is 7, and all that it must do. frontend/src/screens/play/rules.test.ts
// runs the same files.
type script struct {
	About  string
	After  string // a script whose steps come first
	Jitter string // "most" for the longest waits; otherwise the shortest
	Steps  []step
}

// step is one call. Times are in milliseconds from the start.
type step struct {
	At      int64
	Do      string
	Socket  int
	Message *wire.Message
	Input   arena.Input
	Times   int // makes the call this often, and checks the last

	Actions []Action
	Due     int64
	Stopped reconnect.Reason // given in place of Due
	State   *arena.State     // checked if given
}

func readScript(t *testing.T, name string) (s script) {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", name+".json"))
	require.NoError(t, err)
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	require.NoError(t, decoder.Decode(&s))
	if s.After != "" {
		s.Steps = append(readScript(t, s.After).Steps, s.Steps...)
	}
	return s
}

func (s script) random(n int64) int64 {
	if s.Jitter == "most" {
		return n - 1
	}
	return 0
}

func (s step) call(t *testing.T, c *Client) []Action {
	t.Helper()
	switch now := time.UnixMilli(s.At); s.Do {
	case "advance":
		return c.Advance(now)
	case "receive":
		return c.Receive(now, s.Socket, s.Message)
	case "closed":
		return c.Closed(now, s.Socket)
	case "move":
		return c.Move(s.Input)
	case "leave":
		return c.Leave()
	case "online":
		c.Online(now)
	default:
		t.Fatalf("a step cannot do %q", s.Do)
	}
	return nil
}

func TestScripts(t *testing.T) {
	files, err := os.ReadDir("testdata")
	require.NoError(t, err)
	for _, file := range files {
		name := strings.TrimSuffix(file.Name(), ".json")
		t.Run(name, func(t *testing.T) {
			s := readScript(t, name)
			c := newClient(time.UnixMilli(0), "ana", "", 7, s.random)
			for _, step := range s.Steps {
				var actions []Action
				for range max(step.Times, 1) {
					actions = append([]Action(nil), step.call(t, &c)...)
				}
				where := fmt.Sprintf("%s at %d ms. %s", step.Do, step.At, s.About)
				require.Equal(t, step.Actions, actions, where)
				require.Equal(t, step.Stopped, c.Stopped(), where)
				if step.Stopped == "" {
					require.Equal(t, step.Due, c.Due().UnixMilli(), where)
				} else {
					require.Zero(t, c.Due(), where)
				}
				if step.State != nil {
					require.Equal(t, *step.State, c.State(), where)
				}
			}
		})
	}
}
