package load_test

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/console/consoletest"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
)

// BenchmarkEvents offers b.N seconds of the events of 100,000 players, a tenth
// faster than the 50,000 a second at which they happen, so that a server with room to spare shows it.
// The clock stops when every drop that resumed is stored.
func BenchmarkEvents(b *testing.B) { offerEvents(b, 0) }

// BenchmarkBacklog offers the same events a day late, while their players are online.
func BenchmarkBacklog(b *testing.B) { offerEvents(b, 24*time.Hour) }

func offerEvents(b *testing.B, delay time.Duration) {
	b.Helper()
	const players, gameServers, offered = 100_000, 4, 55_000
	s := serve(b, b.TempDir(), "--bots", "0")
	post := poster(s.keyed("--role", "server", "--source", "eu"), "/sources/eu/events", gameServers)
	encode := func(events []reconnect.Event) []byte {
		body, err := json.Marshal(events)
		require.NoError(b, err)
		return body
	}
	join := func(joins ...reconnect.Event) { require.NoError(b, post(encode(joins))) }
	if delay > 0 {
		timelinetest.NewCrowd(players, time.Now().UTC(), join)
	}
	now, resumes := time.Now().UTC().Add(-delay), 0
	crowd := timelinetest.NewCrowd(players, now, join)
	batches := make([][]byte, b.N*int(time.Second/timelinetest.CrowdInterval))
	for i := range batches {
		now = now.Add(timelinetest.CrowdInterval)
		events := crowd.Next(now)
		for _, event := range events {
			if event.Step == reconnect.Synced {
				resumes++
			}
		}
		batches[i] = encode(events)
	}

	b.ResetTimer()
	start, before := time.Now(), s.cpu()
	require.NoError(b, inParallel(gameServers, len(batches), func(n int) error {
		time.Sleep(time.Until(start.Add(time.Duration(n) * time.Second * timelinetest.CrowdBatch / offered)))
		return post(batches[n])
	}))
	consoletest.Until(b, "every drop is stored", func() bool {
		return consoletest.Call[struct{ Usage inbox.Usage }](s.Client, "GET /sources/eu", nil).Usage.Captures >= resumes
	})
	b.StopTimer()

	events := float64(len(batches) * timelinetest.CrowdBatch)
	b.ReportMetric(events/b.Elapsed().Seconds(), "events/s")
	b.ReportMetric(float64((s.cpu()-before).Microseconds())/events, "cpu-µs/event")
	b.ReportMetric(s.peakMB(), "peak-MB")
	consoletest.Until(b, "every drop shows its resume", func() bool { return s.total("/reports?q=outcome:resumed") == resumes })
	consoletest.Until(b, "every player is listed", func() bool { return s.total("/sources/eu/players?limit=1") == players })
}

// BenchmarkIdle leaves the default bots alone for b.N seconds.
func BenchmarkIdle(b *testing.B) {
	const bots = 24
	s := serve(b, b.TempDir())
	consoletest.Until(b, "the bots have joined", func() bool { return s.total("/sources/sim/players") == bots })
	b.ResetTimer()
	before := s.cpu()
	time.Sleep(time.Duration(b.N) * time.Second)
	b.ReportMetric(100*float64(s.cpu()-before)/float64(b.Elapsed()), "%-of-a-core")
	b.ReportMetric(s.peakMB(), "peak-MB")
	require.GreaterOrEqual(b, s.total("/sources/sim/players"), bots)
}
