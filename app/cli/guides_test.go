package cli_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/format"
)

var (
	guideGameFile = regexp.MustCompile("(?s)```yaml\n(# rejoin.yaml\n.*?)```")
	guideLine     = regexp.MustCompile(`REJOIN \w+(?: \{\\?".*\})?`)
	// A step that a guide passes to its own function, or names in the first column of its table.
	guideStep        = regexp.MustCompile(`(?m)(?:[Ss]ay|enter)\(['"](\w+)|^\| ` + "`([a-z]+)` \\|")
	guidePlaceholder = regexp.MustCompile(`\$\{.*?\}|%s`)
)

// build/snippets runs the guides. This holds them to the readers that would take what they give.
func TestTheEngineGuidesGiveWhatRejoinReads(t *testing.T) {
	t.Parallel()
	guides, err := filepath.Glob("../../docs/engines/*.md")
	require.NoError(t, err)
	require.NotEmpty(t, guides)
	for _, path := range guides {
		t.Run(filepath.Base(path), func(t *testing.T) {
			guide, err := os.ReadFile(path)
			require.NoError(t, err)
			requireGameFile(t, guide)

			lines := guideLine.FindAllString(guidePlaceholder.ReplaceAllString(string(guide), "1"), -1)
			for _, step := range guideStep.FindAllStringSubmatch(string(guide), -1) {
				lines = append(lines, "REJOIN "+step[1]+step[2])
			}
			require.NotEmpty(t, lines)
			for _, line := range lines {
				_, ok, err := format.Printed(strings.ReplaceAll(line, `\"`, `"`), time.Now())
				assert.True(t, ok && err == nil, "%s: %v", line, err)
			}
		})
	}
}

// requireGameFile asks for a check that does not exist, which is refused only after the whole file has been read.
func requireGameFile(t *testing.T, guide []byte) {
	t.Helper()
	file := guideGameFile.FindSubmatch(guide)
	require.NotNil(t, file, "the guide has no rejoin.yaml")
	command := exec.CommandContext(t.Context(), "rejoin", "check", "--only", "no_such_check")
	command.Dir = t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(command.Dir, "rejoin.yaml"), file[1], 0o600))
	output, _ := command.CombinedOutput()
	require.Contains(t, string(output), "no_such_check")
}
