package cli_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

const module = "github.com/rejoin-console/rejoin/"

// importsOf maps each of the module's packages to what its source imports.
func importsOf(t *testing.T) map[string][]string {
	t.Helper()
	listed, err := exec.CommandContext(t.Context(), "go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`,
		module+"sim/...", module+"backend/...").Output()
	require.NoError(t, err)
	imports := map[string][]string{}
	for line := range strings.Lines(strings.ReplaceAll(string(listed), module, "")) {
		fields := strings.Fields(line)
		imports[fields[0]] = fields[1:]
	}
	return imports
}

func TestLayers(t *testing.T) {
	imports := importsOf(t)
	forbid := func(t *testing.T, name string, roots ...string) {
		t.Helper()
		require.Contains(t, imports, name)
		for _, imported := range imports[name] {
			within := func(root string) bool { return imported == root || strings.HasPrefix(imported, root+"/") }
			assert.False(t, slices.ContainsFunc(roots, within), "%s imports %s", name, imported)
		}
	}

	t.Run("imports point from app to sim to backend", func(t *testing.T) {
		for name := range imports {
			forbid(t, name, "app", "frontend")
			if strings.HasPrefix(name, "backend/") {
				forbid(t, name, "sim", "net/http")
			}
		}
	})
	t.Run("what must replay does no I/O", func(t *testing.T) {
		for _, name := range []string{
			"sim/session", "sim/arena", "sim/bot", "sim/fault", "sim/server", "sim/edge",
			"backend/watch", "backend/diagnose", "backend/index", "backend/tune",
		} {
			forbid(t, name, "os", "net/http", "database", "crypto/rand", "log", "backend/inbox", "github.com/gorilla")
		}
	})
}
