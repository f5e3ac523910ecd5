package process_test

import (
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/sim/process"
)

// TestMain lets the test program play the programs that the tests start.
func TestMain(m *testing.M) {
	switch os.Args[len(os.Args)-1] {
	case "game": // echoes on a connection to the test for as long as it lives
		conn, _ := net.Dial("tcp", os.Getenv("TEST_ADDRESS"))
		_, _ = io.Copy(conn, conn)
	case "launcher": // starts the game and leaves it behind
		_ = exec.Command(os.Args[0], "game").Start()
	case "rejoin":
		_, _ = process.Start(self("launcher"), nil, func(string) {})
		time.Sleep(time.Hour)
	case "printer":
		fmt.Println(os.Args[1], os.Getenv("PORT"))
		fmt.Fprintln(os.Stderr, strings.Repeat("x", 2<<20))
		fmt.Print("no newline")
		os.Exit(3)
	default:
		m.Run()
	}
}

func self(args ...string) process.Command {
	return process.Command{Args: append([]string{os.Args[0]}, args...)}
}

// gameOf calls start, and gives the connection of the game that comes of it.
func gameOf(t *testing.T, start func()) net.Conn {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	t.Setenv("TEST_ADDRESS", listener.Addr().String())
	start()
	game, err := listener.Accept()
	require.NoError(t, err)
	t.Cleanup(func() { game.Close() })
	require.NoError(t, game.SetDeadline(time.Now().Add(time.Minute)))
	return game
}

func start(t *testing.T, command process.Command) (p *process.Process, game net.Conn) {
	t.Helper()
	game = gameOf(t, func() {
		var err error
		p, err = process.Start(command, nil, func(string) {})
		require.NoError(t, err)
		t.Cleanup(p.Stop)
	})
	return p, game
}

func assertEnds(t *testing.T, game net.Conn) {
	t.Helper()
	_, err := io.ReadAll(game)
	assert.False(t, os.IsTimeout(err), "the game lives on")
}

func TestLinesAndTheEndingAreHandedOn(t *testing.T) {
	for _, command := range []process.Command{self("${PORT}", "printer"), {Line: `"` + os.Args[0] + `" ${PORT} printer`}} {
		var lines []string
		p, err := process.Start(command, map[string]string{"PORT": "7"}, func(line string) { lines = append(lines, line) })
		require.NoError(t, err)
		<-p.Exited()
		p.Stop()
		require.Len(t, lines, 3)
		assert.Equal(t, "7 7", lines[0])
		assert.Len(t, lines[1], 1<<20)
		assert.Equal(t, "no newline", lines[2])
		assert.Equal(t, 3, p.Ending().ExitCode())
	}
}

func TestOneCommandServesEverySystem(t *testing.T) {
	dir, name := filepath.Split(os.Args[0])
	for _, command := range []process.Command{
		{Line: "./" + name + " a/b printer"},
		{Line: "cd .\n\n./" + name + " \\\n a/b printer"},
		{Args: []string{"./" + name, "a/b", "printer"}},
	} {
		var lines []string
		command.Dir = dir
		p, err := process.Start(command, map[string]string{"PORT": "7"}, func(line string) { lines = append(lines, line) })
		require.NoError(t, err)
		<-p.Exited()
		p.Stop()
		require.NotEmpty(t, lines, command)
		assert.Equal(t, "a/b 7", lines[0], command)
	}
}

func TestStopEndsWhatALauncherLeftBehind(t *testing.T) {
	p, game := start(t, self("launcher"))
	p.Stop()
	assertEnds(t, game)
}

func TestStopEndsADaemon(t *testing.T) {
	if runtime.GOOS != "linux" {
		t.Skip("setsid is Linux's")
	}
	p, game := start(t, process.Command{Line: "setsid " + os.Args[0] + " game >/dev/null 2>&1 &"})
	p.Stop()
	assertEnds(t, game)
}

func TestNothingOutlivesARejoinThatIsKilled(t *testing.T) {
	rejoin := exec.CommandContext(t.Context(), os.Args[0], "rejoin")
	game := gameOf(t, func() { require.NoError(t, rejoin.Start()) })
	require.NoError(t, rejoin.Process.Kill())
	_ = rejoin.Wait()
	assertEnds(t, game)
}

func TestAFrozenGameAnswersOnlyOnceThawed(t *testing.T) {
	p, game := start(t, process.Command{Line: `"` + os.Args[0] + `" game`})
	answers := func(within time.Duration) bool {
		_, _ = game.Write([]byte{1})
		_ = game.SetReadDeadline(time.Now().Add(within))
		_, err := game.Read(make([]byte, 1))
		return err == nil
	}
	require.True(t, answers(time.Minute))
	require.NoError(t, p.Freeze())
	require.Eventually(t, func() bool { return !answers(300 * time.Millisecond) }, time.Minute, time.Millisecond)
	require.NoError(t, p.Thaw())
	assert.True(t, answers(time.Minute))
}
