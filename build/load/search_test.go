package load_test

import (
	"net/url"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// timeRequest times a request, whose answer must show that it found something.
func timeRequest[Answer any](b *testing.B, s server, name, route string, found func(Answer) int) {
	b.Helper()
	b.Run(name, func(b *testing.B) {
		s, before := s.in(b), s.cpu()
		for b.Loop() {
			require.Positive(b, found(consoletest.Call[Answer](s.Client, "GET "+route, nil)))
		}
		b.ReportMetric(float64((s.cpu()-before).Milliseconds())/float64(b.N), "cpu-ms")
		b.ReportMetric(s.peakMB(), "peak-MB")
	})
}

func items(list consoletest.List[struct{}]) int { return len(list.Items) }

// BenchmarkFirstSearch is from the start of the process to the list of issues.
func BenchmarkFirstSearch(b *testing.B) {
	data, _ := fullFolder(b)
	start := time.Now()
	s := serve(b, data)
	require.Positive(b, s.total("/issues"))
	b.ReportMetric(float64(time.Since(start)), "ns/op")
	b.ReportMetric(float64(s.cpu().Milliseconds()), "cpu-ms")
}

// BenchmarkSearch times the requests of the Inbox screen.
func BenchmarkSearch(b *testing.B) {
	data, stored := fullFolder(b)
	s := serve(b, data)
	require.Equal(b, stored, s.total("/reports?q=source:eu"))
	for _, route := range []string{"issues", "reports", "search/facets"} {
		for _, q := range []string{"", "source:eu platform:ios gap:10s..15s -ping_ms:<100", "sword", "player:p-1*", "match:m-1*", "trace_id:ab*"} {
			timeRequest(b, s, route+" "+q, "/"+route+"?q="+url.QueryEscape(q), items)
		}
	}
	timeRequest(b, s, "completions", "/search/completions?q=platform:", items)
	largest := consoletest.Call[consoletest.List[inbox.Issue]](s.Client, "GET /issues", nil).Items[0]
	timeRequest(b, s, "largest issue", "/issues/"+largest.ID, func(issue inbox.Issue) int { return issue.Count })
}

// BenchmarkTune times the requests of the Tune screen.
func BenchmarkTune(b *testing.B) {
	data, _ := fullFolder(b)
	s := serve(b, data)
	require.Positive(b, s.total("/issues"))
	const filter = "q=connection:cellular+ping_ms:100.."
	drops := func(answer tune.Tuning) int { return answer.Drops }
	periods := func(answer tune.Trends) int { return len(answer.Periods) }
	timeRequest(b, s, "what-if", "/sources/eu/tuning?grace_ms=60000", drops)
	timeRequest(b, s, "what-if filtered", "/sources/eu/tuning?grace_ms=60000&split=ping_ms&"+filter, drops)
	timeRequest(b, s, "trends", "/sources/eu/trends", periods)
	timeRequest(b, s, "trends filtered", "/sources/eu/trends?"+filter, periods)
}
