package journal_test

import (
	"testing"
	"time"

	"github.com/rejoin-console/rejoin/backend/timeline/timelinetest"
)

// BenchmarkBusyRound cuts eight seconds of 100,000 players: 400,000 events and 16,000
// drops. What a page carries levels off after three minutes, so use -benchtime 30x.
func BenchmarkBusyRound(b *testing.B) {
	const batches = int(8 * time.Second / timelinetest.CrowdInterval)
	r, now := newRig(b), timelinetest.At(0)
	r.limits.RoundBytes = 1 << 30
	crowd := timelinetest.NewCrowd(100_000, now, r.append)
	r.cut()
	for b.Loop() {
		b.StopTimer()
		for range batches {
			now = now.Add(timelinetest.CrowdInterval)
			r.append(crowd.Next(now)...)
		}
		b.StartTimer()
		r.cut()
	}
	b.ReportMetric(float64(b.N*batches*timelinetest.CrowdBatch)/b.Elapsed().Seconds(), "events/s")
}
