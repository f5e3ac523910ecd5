package watch_test

import (
	"runtime"
	"testing"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
	"github.com/rejoin-console/rejoin/backend/watch"
)

func crowded(players int) (*watch.Watcher, *timelinetest.Crowd) {
	w := watch.New(watch.Options{Source: "bench"})
	w.SetPolicy(timelinetest.At(0), reconnect.DefaultPolicy())
	w.Advance(timelinetest.At(0))
	crowd := timelinetest.NewCrowd(players, timelinetest.At(0), w.Observe)
	w.Drain()
	return w, crowd
}

// BenchmarkBusySecond is one second of 100,000 players: 50,000 events and 2,000
// drops. Memory levels off after about a minute, so use -benchtime 90x.
func BenchmarkBusySecond(b *testing.B) {
	w, crowd := crowded(100_000)
	now, captures := timelinetest.At(0), 0
	for b.Loop() {
		for i := range time.Second / timelinetest.CrowdInterval {
			now = now.Add(timelinetest.CrowdInterval)
			b.StopTimer()
			events := crowd.Next(now)
			b.StartTimer()
			if w.Observe(events...); i%5 == 4 {
				w.Advance(now)
				captures += len(w.Drain().Captures)
			}
		}
	}
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	b.ReportMetric(float64(memory.HeapAlloc)/1e6, "live-MB")
	b.ReportMetric(float64(captures)/float64(b.N), "captures/op")
	b.ReportMetric(float64(w.Size()), "players")
}

func BenchmarkPageOfPlayers(b *testing.B) {
	w, _ := crowded(10_000)
	for b.Loop() {
		w.Players(watch.Query{Text: "android", Offset: 5000, Limit: 50})
	}
}
