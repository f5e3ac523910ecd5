package checklist

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/format"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	keptLines   = 40
	longestKept = 500 // characters of a line
)

// Output is the last lines that a program printed, other than its REJOIN lines.
type Output struct {
	Program string   `json:"program" doc:"server, client, witness, or a player of a case."`
	Lines   []string `json:"lines"`
}

var (
	colours = regexp.MustCompile("\x1b\\[[0-9;?]*[A-Za-z]")
	// Output is kept in CI's records, and games print their tokens.
	secrets = regexp.MustCompile(`(?i)((?:token|secret|password|credentials?|ticket|api_?key|authorization)` +
		`["']?\s*[:=]\s*["']?(?:bearer )?|bearer )[^\s"'&,;}]+`)
)

// transcript reads one program's output.
type transcript struct {
	program string
	show    func(program, line string) // may be nil
	take    func(reconnect.Event)

	mu        sync.Mutex
	count     int
	last      []string
	malformed []string // the first few
}

func (t *transcript) read(line string) {
	line = colours.ReplaceAllString(line, "")
	if t.show != nil {
		t.show(t.program, line)
	}
	event, printed, err := format.Printed(line, time.Now().UTC())
	if printed && err == nil {
		t.take(event)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.count++
	if printed && err == nil || strings.TrimSpace(line) == "" {
		return
	}
	line = secrets.ReplaceAllString(fmt.Sprintf("%.*s", longestKept, line), "$1***")
	t.last = append(t.last[max(0, len(t.last)+1-keptLines):], line)
	if err != nil && len(t.malformed) < 3 {
		t.malformed = append(t.malformed, fmt.Sprintf("Line %d of the %s's output was not counted: %v. It reads: %s",
			t.count, t.program, err, line))
	}
}

// addTo gives a result the output, and a doubt for each line that was meant as evidence and is none.
func (t *transcript) addTo(result *Result) {
	t.mu.Lock()
	defer t.mu.Unlock()
	result.Doubts = append(slices.Clone(t.malformed), result.Doubts...)
	if len(t.last) > 0 {
		result.Outputs = append(result.Outputs, Output{t.program, slices.Clone(t.last)})
	}
}

// lastWords quotes the end of the output, for a sentence.
func (t *transcript) lastWords() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.last) == 0 {
		return "It printed nothing."
	}
	return "It last printed: " + strings.TrimSpace(t.last[len(t.last)-1])
}
