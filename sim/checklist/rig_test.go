package checklist_test

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/checklist"
	"github.com/rejoin-console/rejoin/sim/process"
	"github.com/rejoin-console/rejoin/sim/tap"
)

var gameProgram string

// TestMain builds the small game of build/game, which has a switch for each bug.
func TestMain(m *testing.M) {
	folder, err := os.MkdirTemp("", "game")
	if err != nil {
		panic(err)
	}
	defer os.RemoveAll(folder)
	gameProgram = filepath.Join(folder, "game.exe")
	if output, err := exec.Command("go", "build", "-o", gameProgram, "../../build/game").CombinedOutput(); err != nil {
		panic(string(output))
	}
	_ = flag.Set("test.parallel", "16") // the tests mostly wait
	m.Run()
}

// gameSuite runs the game over a transport, with flags for both its ends.
func gameSuite(transport string, flags ...string) *checklist.Suite {
	program := func(end string) checklist.Program {
		args := slices.Concat([]string{gameProgram, end, "-over", transport, "-grace", "8s"}, flags)
		return checklist.Program{Command: process.Command{Args: args}, Origin: end}
	}
	return &checklist.Suite{
		Terms:  reconnect.Terms{Grace: 8000, HeartbeatTimeout: 4000},
		Tap:    tap.Config{Upstream: transport + "://127.0.0.1:${PORT}"},
		Server: program("server"), Client: program("client"), Patience: 15 * time.Second,
		TakeEvents: func(func([]reconnect.Event)) (string, func(), error) { return "", func() {}, nil },
	}
}

func always(string, checklist.Failure) bool { return true }

func run(t *testing.T, suite *checklist.Suite, checks ...checklist.Check) []checklist.Result {
	t.Helper()
	results, err := suite.Run(t.Context(), checks, always, func(int, checklist.Result) {})
	require.NoError(t, err)
	return results
}

func runBuiltIn(t *testing.T, suite *checklist.Suite, only ...string) []checklist.Result {
	t.Helper()
	checks, _, err := checklist.BuiltIn(suite.Game(), only...)
	require.NoError(t, err)
	return run(t, suite, checks...)
}

// together runs subtests all at once, whatever -parallel says, since they mostly wait.
func together(t *testing.T) (start func(name string, test func(*testing.T)), wait func()) {
	t.Helper()
	t.Parallel()
	var running sync.WaitGroup
	return func(name string, test func(*testing.T)) { running.Go(func() { t.Run(name, test) }) }, running.Wait
}

// story tells a result, for a test that fails.
func story(result checklist.Result) string {
	var text strings.Builder
	fmt.Fprintln(&text, result.Name, result.Failures, result.Doubts, result.Proved)
	for _, report := range result.Reports[:min(len(result.Reports), 4)] {
		fmt.Fprintln(&text, report.Outcome)
		for _, e := range report.Timeline {
			if e.Count != nil {
				e.Slot = fmt.Sprint(e.Slot, " ", *e.Seq, " ", *e.Count)
			}
			fmt.Fprintln(&text, " ", e.At.Format("05.000"), e.By, e.Step, e.Session, e.Reason, e.Slot, e.Fault)
		}
	}
	return text.String()
}
