package app

import (
	"context"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// Go lets a heap double between collections. A large one here is mostly the
// search index or the live view, which change slowly, so it gets less room.
const (
	heapTarget     = 170 << 20 // bytes; with SQLite's caches and the program, under 300 MB
	leastGCPercent = 15
	mostGCPercent  = 100
)

// paceCollector keeps garbage within heapTarget until ctx ends, unless GOGC is
// set. Unlike a memory limit, it does not thrash when the data outgrows the target.
func paceCollector(ctx context.Context) {
	if os.Getenv("GOGC") != "" {
		return
	}
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	for ticks, percent := time.Tick(250*time.Millisecond), mostGCPercent; ; {
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
		metrics.Read(live)
		room := int(100*heapTarget/max(live[0].Value.Uint64(), 1<<20)) - 100
		if next := min(max(room, leastGCPercent), mostGCPercent); next != percent {
			percent = next
			debug.SetGCPercent(percent)
		}
	}
}
