package load_test

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/gorilla/websocket"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
)

// stopwatch keeps the CPU time of each job at each size. A job is a command, or
// a route as the API describes it, followed by any flags or query.
type stopwatch struct {
	jobs  []string
	times map[string][]time.Duration
}

func (w *stopwatch) note(job string, took time.Duration) {
	if w.times[job] == nil {
		w.jobs = append(w.jobs, job)
	}
	w.times[job] = append(w.times[job], took)
}

// print ends each row with the last step's growth: about 10 for a job that grows
// with its input, and 100 for one that grows with its square.
func (w *stopwatch) print(b *testing.B) {
	b.Helper()
	const noise = time.Millisecond
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	for _, job := range w.jobs {
		if t := w.times[job]; len(t) == len(sizes()) {
			fmt.Fprintf(table, "  %s\t%d ms\t%d ms\t%d ms\t%.0fx\n",
				job, t[0].Milliseconds(), t[1].Milliseconds(), t[2].Milliseconds(), float64(t[2])/float64(max(t[1], noise)))
		}
	}
	require.NoError(b, table.Flush())
}

// run times a command that must succeed, and gives what it printed.
func (w *stopwatch) run(b *testing.B, data, job string, arguments ...string) []byte {
	b.Helper()
	command := rejoin(data, append(strings.Fields(job), arguments...)...)
	command.Stderr = new(bytes.Buffer)
	printed, err := command.Output()
	require.NoError(b, err, "%s: %s%.500s", job, command.Stderr, printed)
	w.noteExit(job, command)
	return printed
}

func (w *stopwatch) noteExit(job string, command *exec.Cmd) {
	w.note("rejoin "+job, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
}

var pathParameter = regexp.MustCompile(`\{\w+\}`)

// caller times a server's routes.
type caller struct {
	*stopwatch
	server
}

func (c caller) time(job string, work func()) {
	before := c.cpu()
	work()
	c.note(job, c.cpu()-before)
}

// call times a route that must succeed, with values for its path's parameters, and gives its answer.
func (c caller) call(job string, body any, parameters ...string) (answer gjson.Result) {
	route := pathParameter.ReplaceAllStringFunc(job, func(string) (value string) {
		value, parameters = parameters[0], parameters[1:]
		return value
	})
	c.time(job, func() { answer = c.must(route, body) })
	return answer
}

func (s server) must(route string, body any) gjson.Result {
	response := s.Do(route, body)
	require.Less(s.TB, response.Status, 300, "%s: %.500s", route, response.Body)
	return gjson.Parse(response.Body)
}

// settle waits until the server has nothing left to do in the background.
func (s server) settle() {
	const look, quiet = 250 * time.Millisecond, 10 * time.Millisecond
	consoletest.Until(s.TB, "the server is quiet", func() bool {
		before := s.cpu()
		time.Sleep(look)
		return s.cpu()-before < quiet
	})
}

// exchange times a WebSocket route from its opening until it answers a message with some text.
func (c caller) exchange(job, path, message, awaited string) {
	c.time(job, func() {
		ws, _, err := websocket.DefaultDialer.Dial("ws"+strings.TrimPrefix(c.Base, "http")+"/api/v1"+path, http.Header{"Authorization": {"Bearer " + c.Key}})
		require.NoError(c.TB, err)
		defer ws.Close()
		require.NoError(c.TB, errors.Join(ws.SetReadDeadline(time.Now().Add(time.Minute)), ws.WriteMessage(websocket.TextMessage, []byte(message))))
		for answer := []byte{}; !bytes.Contains(answer, []byte(awaited)); {
			_, answer, err = ws.ReadMessage()
			require.NoError(c.TB, err)
		}
	})
}
