package load_test

import (
	"bufio"
	"cmp"
	"crypto/rand"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/prometheus/procfs"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
)

var signInLink = regexp.MustCompile(`(http://\S+)/#key=(\S+)`)

// rejoin is a command of the binary that REJOIN_BIN names, on a data folder.
func rejoin(data string, args ...string) *exec.Cmd {
	return exec.Command(cmp.Or(os.Getenv("REJOIN_BIN"), "../bin/rejoin"), append([]string{"--data", data}, args...)...)
}

// server is a running `rejoin serve`, and its owner's client.
type server struct {
	consoletest.Client
	data    string
	process procfs.Proc
}

// serve starts a console that stops when the benchmark ends.
func serve(b *testing.B, data string, flags ...string) server {
	b.Helper()
	command := rejoin(data, append([]string{"serve", "--listen", "127.0.0.1:0"}, flags...)...)
	command.Stderr = os.Stderr
	printed, err := command.StdoutPipe()
	require.NoError(b, err)
	require.NoError(b, command.Start())
	b.Cleanup(func() {
		require.NoError(b, command.Process.Signal(os.Interrupt))
		require.NoError(b, command.Wait())
	})
	process, err := procfs.NewProc(command.Process.Pid)
	require.NoError(b, err)

	for lines := bufio.NewScanner(printed); lines.Scan(); {
		if link := signInLink.FindStringSubmatch(lines.Text()); link != nil {
			return server{consoletest.Client{TB: b, Base: link[1], Key: link[2]}, data, process}
		}
	}
	b.Fatal("rejoin serve printed no sign-in link")
	return server{}
}

// in is the server as a sub-benchmark sees it.
func (s server) in(b *testing.B) server {
	b.Helper()
	s.TB = b
	return s
}

// keyed is a client with a stored key, which unlike the owner's is looked up for every request.
func (s server) keyed(flags ...string) consoletest.Client {
	key, err := rejoin(s.data, append([]string{"key", "add", "bench-" + rand.Text()}, flags...)...).Output()
	require.NoError(s.TB, err)
	return consoletest.Client{TB: s.TB, Base: s.Base, Key: strings.TrimSpace(string(key))}
}

// total is the length of a list.
func (s server) total(route string) int {
	return consoletest.Call[consoletest.List[struct{}]](s.Client, "GET "+route, nil).Total
}

// cpu adds up the threads' own times, which are finer than the process's.
func (s server) cpu() (total time.Duration) {
	threads, err := procfs.AllThreads(s.process.PID)
	require.NoError(s.TB, err)
	for _, thread := range threads {
		times, err := thread.Schedstat()
		require.NoError(s.TB, err)
		total += time.Duration(times.RunningNanoseconds)
	}
	return total
}

// peakMB is the most memory that the process has ever had resident.
func (s server) peakMB() float64 {
	status, err := s.process.NewStatus()
	require.NoError(s.TB, err)
	return float64(status.VmHWM) / 1e6
}
