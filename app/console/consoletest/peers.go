package consoletest

import (
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/require"
)

// Peers gives the path of build/peers. Like Need, it skips a test when node or
// the packages there are missing, except in CI.
func Peers(tb testing.TB) string {
	tb.Helper()
	Need(tb, "node")
	_, here, _, _ := runtime.Caller(0)
	peers := filepath.Join(filepath.Dir(here), "../../../build/peers")
	if _, err := os.Stat(filepath.Join(peers, "node_modules")); err != nil {
		require.NotEqual(tb, "true", os.Getenv("CI"), "run npm ci in build/peers")
		tb.Skip("run npm ci in build/peers")
	}
	return peers
}
