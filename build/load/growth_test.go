package load_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"
)

// BenchmarkGrowth times every command and route, on each shape of input that it
// could be given too much of, at three sizes.
func BenchmarkGrowth(b *testing.B) {
	var timed []string
	whole := true
	grow := func(name string, measure func(*testing.B, *stopwatch, int)) {
		w, ran := &stopwatch{times: map[string][]time.Duration{}}, 0
		for _, size := range sizes() {
			b.Run(fmt.Sprint(name, " x", size), func(b *testing.B) { measure(b, w, size); ran++ })
		}
		w.print(b)
		timed, whole = append(timed, w.jobs...), whole && ran == len(sizes())
	}
	for _, shape := range shapes() {
		grow(shape.name, shape.time)
	}
	for _, script := range scripts() {
		grow(script.name, script.time)
	}
	grow("a large studio", timeStudio)

	for _, job := range everyJob(b) {
		covers := regexp.MustCompile("^" + regexp.QuoteMeta(job) + "($|[ ?,])").MatchString
		assert.True(b, !whole || slices.ContainsFunc(timed, covers), "nothing times %s", job)
	}
}

// everyJob asks the product for its commands and routes.
func everyJob(b *testing.B) (jobs []string) {
	b.Helper()
	help, err := rejoin(b.TempDir(), "--help").Output()
	require.NoError(b, err)
	for _, command := range regexp.MustCompile(`(?m)^  ([a-z]+(?: [a-z]+)?)  `).FindAllSubmatch(help, -1) {
		if name := string(command[1]); name != "open" { // which is serve with a window
			jobs = append(jobs, "rejoin "+name)
		}
	}
	require.Contains(b, jobs, "rejoin key add")

	description, err := rejoin(b.TempDir(), "openapi").Output()
	require.NoError(b, err)
	for path, methods := range gjson.GetBytes(description, "paths").Map() {
		for method := range methods.Map() {
			jobs = append(jobs, strings.ToUpper(method)+" "+strings.TrimPrefix(path, "/api/v1"))
		}
	}
	return jobs
}
