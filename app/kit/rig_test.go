package kit_test

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/app/kit"
)

// secret is the token that every program in testdata uses.
const secret = "hunter22"

// project is a game's folder: the kit as a console serves it, and the programs in testdata.
func project(t *testing.T, c *consoletest.Console) string {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata")))
	for _, file := range consoletest.Call[consoletest.List[kit.File]](c.Client, "GET /kit", nil).Items {
		require.NoError(t, os.WriteFile(filepath.Join(dir, file.Name), []byte(c.Do("GET /kit/"+file.Name, nil).Body), 0o600))
	}
	return dir
}

// compile builds a C# program with both kit files, in the oldest language version that they promise.
func compile(t *testing.T, dir, main string) (command []string) {
	t.Helper()
	consoletest.Need(t, "mcs")
	consoletest.Need(t, "mono")
	compiler := exec.CommandContext(t.Context(), "mcs", "-warnaserror", "-langversion:6", "-out:game.exe",
		main, "Runtime.cs", "RejoinReporter.cs", "RejoinRecorder.cs")
	compiler.Dir = dir
	output, err := compiler.CombinedOutput()
	require.NoError(t, err, string(output))
	return []string{"mono", "game.exe"}
}

// gate stands between a game and its console. It fails the test if the secret or an
// infinity passes, and while it is down it cuts every connection.
type gate struct {
	url  string
	down atomic.Bool
	cut  atomic.Int64 // POSTs that it has cut
}

func newGate(t *testing.T, c *consoletest.Console) *gate {
	t.Helper()
	target, err := url.Parse(c.URL)
	require.NoError(t, err)
	g, proxy := &gate{}, httputil.NewSingleHostReverseProxy(target)
	proxy.ErrorHandler = func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) }
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		assert.NotContains(t, string(body), secret)
		assert.NotContains(t, string(body), "Infinity")
		if g.down.Load() {
			if r.Method == http.MethodPost {
				g.cut.Add(1)
			}
			panic(http.ErrAbortHandler)
		}
		r.Body = io.NopCloser(bytes.NewReader(body))
		proxy.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	g.url = server.URL
	return g
}

// program is a running game that takes one command a line, and answers each with a line.
type program struct {
	t       *testing.T
	process *exec.Cmd
	stdin   io.WriteCloser
	stdout  *bufio.Scanner
}

func start(t *testing.T, dir string, command []string, env ...string) *program {
	t.Helper()
	process := exec.CommandContext(t.Context(), command[0], command[1:]...)
	process.Dir, process.Env, process.Stderr = dir, append(os.Environ(), env...), t.Output()
	stdin, err := process.StdinPipe()
	require.NoError(t, err)
	stdout, err := process.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, process.Start())
	stuck := time.AfterFunc(3*consoletest.Patience, func() { _ = process.Process.Kill() })
	t.Cleanup(func() {
		_ = process.Wait() // it has quit, or the end of the test has killed it
		stuck.Stop()
	})
	return &program{t, process, stdin, bufio.NewScanner(stdout)}
}

func (p *program) line() string {
	p.t.Helper()
	require.True(p.t, p.stdout.Scan(), "the program ended")
	return p.stdout.Text()
}

func (p *program) ask(command string) string {
	p.t.Helper()
	_, err := fmt.Fprintln(p.stdin, command)
	require.NoError(p.t, err)
	return p.line()
}

// quit requires that the program ends by itself once its input does.
func (p *program) quit() {
	p.t.Helper()
	require.NoError(p.t, p.stdin.Close())
	require.NoError(p.t, p.process.Wait())
}
