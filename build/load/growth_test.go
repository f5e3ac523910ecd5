package load_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"text/tabwriter"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/ingest"
)

// stopwatch keeps the CPU time of each job at each size.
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

// BenchmarkGrowth runs the commands and routes that read reports or events on
// each shape of input, at three sizes. The last column is about 10 for a job
// that grows with its input, and 100 for one that grows with its square.
func BenchmarkGrowth(b *testing.B) {
	for _, shape := range shapes() {
		w := &stopwatch{times: map[string][]time.Duration{}}
		for _, size := range sizes() {
			b.Run(fmt.Sprint(shape.name, " x", size), func(b *testing.B) {
				data, reports := b.TempDir(), shape.reports(size)
				w.timeCommands(b, data, shape.save(b, data, size), reports)
				w.timeRoutes(serve(b, data, "--bots", "0"), reports)
			})
		}
		table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
		for _, job := range w.jobs {
			if ms := w.times[job]; len(ms) == 3 {
				fmt.Fprintf(table, "  %s\t%d ms\t%d ms\t%d ms\t%.0fx\n",
					job, ms[0].Milliseconds(), ms[1].Milliseconds(), ms[2].Milliseconds(), float64(ms[2])/float64(ms[1]))
			}
		}
		require.NoError(b, table.Flush())
	}
}

func (w *stopwatch) timeCommands(b *testing.B, data, all, reports string) {
	b.Helper()
	first := filepath.Join(data, "first.json")
	line, _, _ := strings.Cut(reports, "\n")
	require.NoError(b, os.WriteFile(first, []byte(line), 0o600))
	run := func(job string, files ...string) []byte {
		command := rejoin(data, append(strings.Fields(job), files...)...)
		command.Stderr = new(bytes.Buffer)
		printed, err := command.Output()
		require.NoError(b, err, "%s: %s", job, command.Stderr)
		w.note("rejoin "+job, command.ProcessState.UserTime()+command.ProcessState.SystemTime())
		return printed
	}
	run("diagnose", all)
	run("reproduce", first)
	run("import --source eu", all)
	require.Equal(b, strings.Count(reports, "\n")+1, bytes.Count(run("export"), []byte("\n")))
	run("export --format csv")
	run("tune --source eu")
	run("backup", filepath.Join(data, "backup.db"))
}

func (w *stopwatch) timeRoutes(s server, reports string) {
	report := gjson.Get(s.Do("GET /reports", nil).Body, "items.0.id").Str
	issue := gjson.Get(s.Do("GET /issues", nil).Body, "items.0.id").Str
	ids := strings.NewReplacer("{report}", report, "{issue}", issue)
	call := func(route string, bodies ...any) {
		before := s.cpu()
		for _, body := range bodies {
			response := s.Do(ids.Replace(route), body)
			require.Less(s.TB, response.Status, 300, "%s: %s", route, response.Body)
		}
		w.note(route, s.cpu()-before)
	}
	for _, route := range []string{
		"GET /reports", "GET /reports?q=lost", "GET /reports/{report}", "GET /reports/{report}/ticket", "POST /reports/{report}/reproduction",
		"GET /issues", "GET /issues/{issue}", "GET /issues/{issue}/ticket", "GET /search/facets", "GET /search/completions?q=a",
		"GET /sources/eu/tuning", "GET /sources/eu/trends", "GET /sources/eu/coverage", "GET /export", "GET /alerts",
	} {
		call(route, nil)
	}
	line, _, _ := strings.Cut(reports, "\n")
	call("POST /reports", `{"source":"eu",`+line[1:])
	call("POST /sources/again/import", reports)
	call("POST /sources/live/events", asEvents(reports)...)
	call("GET /sources/live/players", nil)
	call("GET /sources/live/matches", nil)
	require.Positive(s.TB, s.total("/sources/live/players"))
	consoletest.Until(s.TB, "the events make a capture", func() bool { return s.total("/reports?q=source:live") > 0 })
	call("POST /erasures", map[string]string{"player": "p-0"})
}

// asEvents gives the timelines of reports as batches of events.
func asEvents(reports string) (batches []any) {
	var batch []byte
	for line := range strings.Lines(reports) {
		report := gjson.Parse(line)
		player, match := report.Get("player").Raw, report.Get("match").Raw
		for _, event := range report.Get("timeline").Array() {
			batch = fmt.Appendf(batch, `{"player":%s,"match":%s,%s`+"\n", player, match, event.Raw[1:])
		}
		if len(batch) > ingest.MaxBatchBytes/2 {
			batches, batch = append(batches, batch), nil
		}
	}
	return append(batches, batch)
}
