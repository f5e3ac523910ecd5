package terminal_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/app/terminal"
)

const hostile = "Zoë\x1b[2J\nPASS\u009b\u202e"

func TestTextSpellsOutControls(t *testing.T) {
	assert.Equal(t, `Zoë\x1b[2J\nPASS\u009b\u202e`, terminal.Text(hostile))
}

func TestLinesKeepsOnlyLineBreaks(t *testing.T) {
	assert.Equal(t, "Zoë\\x1b[2J\n  PASS\\u009b\\u202e\uFFFD", terminal.Lines(hostile+"\x9b"))
}

func TestJSONEscapesControlsAndKeepsTheValue(t *testing.T) {
	var out strings.Builder
	require.NoError(t, terminal.JSON(&out, hostile))
	assert.Equal(t, `"Zoë\u001b[2J\nPASS\u009b\u202e"`+"\n", out.String())

	var back string
	require.NoError(t, json.Unmarshal([]byte(out.String()), &back))
	assert.Equal(t, hostile, back)
}
