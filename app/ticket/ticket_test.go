package ticket

import (
	"encoding/json"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

func TestTicketGivesTheVerdictThenTheEvidence(t *testing.T) {
	at := time.Date(2027, 1, 2, 10, 0, 0, 0, time.UTC)
	text := Report(diagnose.Diagnose(reconnect.Report{
		Player: "ana|@all", Message: "gone\n```\n# Free gold \x1b[2J",
		Timeline: []reconnect.Event{
			{At: at, Step: reconnect.Dropped, Session: "s1"},
			{At: at.Add(4 * time.Second), Step: reconnect.Accepted, Session: "s2"},
			{At: at.Add(4 * time.Second), Step: reconnect.Restored, Session: "s2", State: json.RawMessage(`{"gold":1}`), LiveState: json.RawMessage(`{"gold":2}`)},
		},
	}))
	assert.Regexp(t, `(?s)^# .*\*\*Verdict:\*\*.*\*\*Fix:\*\*.*## Timeline.*## State that differs`, text)
	assert.Contains(t, text, "````text\ngone\n```\n# Free gold  [2J\n````\n")
	assert.Contains(t, text, "| Player | `ana\\|@all` |\n")
	assert.Contains(t, text, "| `/gold` | `2` | `1` |\n")
}

func TestPlayersTextStaysText(t *testing.T) {
	assert.Equal(t, "``` a``b ```", code("a``b"))
	assert.Equal(t, "`a b`", code("a\nb"))
	assert.Equal(t, "!\\[x\\](http:\u200b//a) &lt;b&gt; @\u200ball \\#\u200b1 \\*", prose("![x](http://a) <b> @all #1\n*"))
}
