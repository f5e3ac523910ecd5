package cli

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
)

// FuzzGameFile holds any rejoin.yaml to being read, or refused by its name.
func FuzzGameFile(f *testing.F) {
	f.Add("server: node server.js\nupstream: ws://127.0.0.1:${PORT}\ngrace: 30s\nclient: [node, bot.js]\nwitness: true\n")
	f.Add("cases: [cases]\nonly: [cut]\nallow:\n  - {check: half_open, finding: duplicate_session, why: slow}\n")
	f.Add("client: |\n  node bot.js\n---\nprotocol: &p own.yaml\n? grace\n: *p\n")
	f.Fuzz(func(t *testing.T, text string) {
		path := filepath.Join(t.TempDir(), "rejoin.yaml")
		require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
		command, err := newParser(t.Context(), &commands{}).Parse([]string{"check"})
		require.NoError(t, err)
		if _, err := readGameFile(path, command); err != nil {
			require.ErrorContains(t, err, path)
		}
	})
}
