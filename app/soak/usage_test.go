//go:build soak

package soak

import (
	"fmt"
	"runtime"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// The search index and the ledger grow with each drop, and are allowed for here.
const allowedGrowth = 1.15

// usage is what the process held at each sample, bots included.
type usage struct{ megabytes, goroutines []float64 }

func (u *usage) sample() string {
	runtime.GC()
	var memory runtime.MemStats
	runtime.ReadMemStats(&memory)
	megabytes, goroutines := float64(memory.HeapAlloc)/(1<<20), float64(runtime.NumGoroutine())
	u.megabytes, u.goroutines = append(u.megabytes, megabytes), append(u.goroutines, goroutines)
	return fmt.Sprintf("%.0f MB live, %.0f goroutines", megabytes, goroutines)
}

// checkFlat compares the last quarter of the run with the third. In the first
// half the watcher is still filling its ten minutes of history.
func (u *usage) checkFlat(t *testing.T) {
	t.Helper()
	for name, series := range map[string][]float64{"megabytes": u.megabytes, "goroutines": u.goroutines} {
		half, lastQuarter := len(series)/2, len(series)*3/4
		before, after := slices.Max(series[half:lastQuarter]), slices.Max(series[lastQuarter:])
		t.Logf("peak %s: %.0f in the third quarter, %.0f in the last", name, before, after)
		assert.LessOrEqual(t, after, before*allowedGrowth, name)
	}
}
