package api_test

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

// BenchmarkEvents posts the events of 100,000 players as fast as they are
// acknowledged, and waits until every drop is stored.
func BenchmarkEvents(b *testing.B) {
	c := consoletest.Start(b)
	server := c.As(inbox.Server, "eu")
	now := time.Now().UTC()
	crowd := timelinetest.NewCrowd(100_000, now, func(joins ...reconnect.Event) {
		consoletest.Call[any](server, "POST /sources/eu/events", joins)
	})
	batches := make([][]byte, b.N)
	for i := range batches {
		now = now.Add(timelinetest.CrowdInterval)
		var err error
		batches[i], err = json.Marshal(crowd.Next(now))
		require.NoError(b, err)
	}
	require.NoError(b, c.Hub.Flush(b.Context()))

	b.ResetTimer()
	for _, batch := range batches {
		consoletest.Call[any](server, "POST /sources/eu/events", batch)
	}
	require.NoError(b, c.Hub.Flush(b.Context()))
	b.ReportMetric(float64(b.N*timelinetest.CrowdBatch)/b.Elapsed().Seconds(), "events/s")
}
