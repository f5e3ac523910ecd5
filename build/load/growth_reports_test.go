package load_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/rejoin-console/rejoin/backend/ingest"
)

// time runs the commands and routes that read reports or events.
func (s shape) time(b *testing.B, w *stopwatch, size int) {
	b.Helper()
	data, reports := b.TempDir(), s.reports(size)
	all, first := s.save(b, data, size), filepath.Join(data, "first.json")
	line, _, _ := strings.Cut(reports, "\n")
	require.NoError(b, os.WriteFile(first, []byte(line), 0o600))

	w.run(b, data, "diagnose", all)
	w.run(b, data, "reproduce", first)
	w.run(b, data, "import --source eu", all)
	require.Equal(b, strings.Count(reports, "\n")+1, bytes.Count(w.run(b, data, "export"), []byte("\n")))
	w.run(b, data, "export --format csv")
	w.run(b, data, "tune --source eu")
	w.run(b, data, "backup", filepath.Join(data, "backup.db"))

	c := caller{w, serve(b, data, "--bots", "0")}
	w.note("rejoin serve", c.cpu())
	c.timeReading()
	c.call("POST /reports", `{"source":"eu",`+line[1:])
	c.call("POST /sources/{source}/import", reports, "again")
	c.call("POST /imports/preview", reports)
	c.timeEvents(reports)
	c.timeLogs(b, data, reports)
	for _, player := range []string{"p-0", "p-1"} { // chance may have given them no report
		c.must("POST /reports", map[string]string{"source": "eu", "player": player, "message": "Erase me"})
	}
	c.call("POST /erasures/preview", map[string]string{"player": "p-0"})
	c.call("POST /erasures", map[string]string{"player": "p-0", "source": "eu"})
	w.run(b, data, "erase p-1")
	c.call("GET /erasures", nil)
	c.call("GET /deletions/preview?q=source:again", nil)
	count := c.must("GET /deletions/preview?q=source:again", nil).Get("count").Raw
	c.time("DELETE /reports", func() { c.must("DELETE /reports?q=source:again&count="+count, nil) })
	c.call("DELETE /sources/{source}", nil, "eu")
}

func (c caller) timeReading() {
	report, issue := c.must("GET /reports", nil).Get("items.0.id").Str, c.must("GET /issues", nil).Get("items.0.id").Str
	for _, job := range []string{
		"GET /reports", "GET /reports?q=lost", "GET /issues", "GET /search/facets", "GET /search/completions?q=a", "GET /export", "GET /alerts",
		"GET /sources/{source}", "GET /sources/{source}/tuning", "GET /sources/{source}/trends", "GET /sources/{source}/coverage",
	} {
		c.call(job, nil, "eu")
	}
	for _, job := range []string{"GET /reports/{id}", "GET /reports/{id}/ticket", "POST /reports/{id}/reproduction"} {
		c.call(job, nil, report)
	}
	c.call("GET /issues/{id}", nil, issue)
	c.call("GET /issues/{id}/ticket", nil, issue)
	c.call("PATCH /issues/{id}", `{"status":"resolved"}`, issue)
	c.call("POST /sources/{source}/tuning/preview", `{"terms":{"grace_ms":45000}}`, "eu")
	c.call("POST /sources/{source}/tuning/apply", `{"terms":{"grace_ms":45000},"trial_ms":3600000}`, "eu")
	c.call("DELETE /sources/{source}/trial", nil, "eu")
}

func (c caller) timeEvents(reports string) {
	batches := asEvents(reports)
	c.settle()
	c.time("POST /sources/{source}/events, and storing their captures", func() {
		for _, batch := range batches {
			c.must("POST /sources/live/events", batch)
		}
		c.settle()
	})
	require.Positive(c.TB, c.total("/reports?q=source:live"))
	require.Positive(c.TB, c.call("GET /sources/{source}/players", nil, "live").Get("total").Int())
	c.call("GET /sources/{source}/matches", nil, "live")
	c.exchange("GET /sources/{source}/live", "/sources/live/live", `{"offset":0,"limit":40,"selected_player":"p-0"}`, "p-0")
}

// timeLogs reads the reports' events as a log, in each of the ways.
func (c caller) timeLogs(b *testing.B, data, reports string) {
	b.Helper()
	var events []byte
	for _, batch := range asEvents(reports) {
		events = append(events, batch.([]byte)...)
	}
	log := filepath.Join(data, "events.jsonl")
	require.NoError(b, os.WriteFile(log, events, 0o600))
	c.run(b, data, "formats")
	c.run(b, data, "diagnose --grace 30s", log)

	c.call("POST /sources/{source}/flush", nil, "live")
	c.call("DELETE /imports/{id}", nil, c.must("POST /sources/logged/import", events).Get("import").Raw)
	c.run(b, data, "imports undo", c.must("POST /sources/logged/import", events).Get("import").Raw)
	c.run(b, data, "imports list")
	c.call("GET /imports", nil)

	follow := rejoin(data, "follow", "-", "--console", c.Base, "--source", "followed")
	follow.Stdin, follow.Env = bytes.NewReader(events), append(follow.Environ(), "REJOIN_KEY="+c.Key)
	require.NoError(b, follow.Run())
	c.noteExit("follow", follow)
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
