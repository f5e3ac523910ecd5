package load_test

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// script is a way for a scenario to be large. At size 100 each is at the limit.
type script struct {
	name string
	yaml func(n int) string
}

func scripts() []script {
	cuts := func(count int, of func(i int) (atSeconds, player int)) string {
		return "steps:\n" + repeat(count, "\n", func(i int) string {
			at, player := of(i)
			return fmt.Sprintf("  - {at: %ds, player: p%d, fault: cut}", 5+at, player)
		})
	}
	return []script{
		{"many players", func(n int) string { return cuts(5*n, func(i int) (int, int) { return i % 10, i }) }},
		{"many steps", func(n int) string { return cuts(10*n, func(i int) (int, int) { return 5 * i, i % 4 }) }},
		{"a long match", func(n int) string { return cuts(4, func(i int) (int, int) { return 70 * n * i, i }) }},
	}
}

// time runs the commands and routes that read scenarios.
func (s script) time(b *testing.B, w *stopwatch, size int) {
	b.Helper()
	data, body := b.TempDir(), map[string]any{"yaml": s.yaml(size)}
	file := filepath.Join(data, "scenario.yaml")
	require.NoError(b, os.WriteFile(file, []byte(s.yaml(size)), 0o600))
	w.run(b, data, "run", file)

	c := caller{w, serve(b, data, "--bots", "0")}
	require.NotEmpty(b, c.call("POST /lab/runs", body).Get("reports").Array())
	c.call("POST /lab/sweeps", map[string]any{"yaml": body["yaml"], "axis": "grace", "values_ms": []int{10_000}, "gaps_ms": []int{1000, 2000}})
	id := c.call("POST /lab/cases", body).Get("id").Str
	c.call("GET /lab/cases/{id}", nil, id)
	c.call("GET /lab/cases/{id}/run", nil, id)
	c.call("PUT /lab/cases/{id}", body, id)
	c.call("POST /lab/results?id={id}", nil, id)
	c.call("DELETE /lab/cases/{id}", nil, id)
}
