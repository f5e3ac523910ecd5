package format

import (
	"strings"
)

// Recognise finds the built-in format that knows the most of some lines, or nil if none knows any.
func Recognise(text string) *Format {
	var best *Format
	var bestRules, bestPrinted int
	for _, f := range BuiltIn() {
		var rules, printed int
		for line := range strings.Lines(text) {
			line = withoutColours(strings.TrimRight(line, "\r\n"))
			switch m := f.matchLine(line); {
			case m == nil:
			case m.Rule != nil && !m.Rule.Ignore:
				rules++
			case m.Printed && (f.readsEvents || f.hasPrefix(line)):
				printed++
			}
		}
		// With printed lines alone, a format that knows their prefix is better at telling them from chat.
		if rules > bestRules || bestRules == 0 && printed > bestPrinted {
			best, bestRules, bestPrinted = f, rules, printed
		}
	}
	return best
}

// Resembled finds a built-in format for a log in which Recognise found none: one that
// knows some line, and makes no event of it. It can then say why the log gives nothing.
func Resembled(text string) *Format {
	for line := range strings.Lines(text) {
		line = withoutColours(strings.TrimRight(line, "\r\n"))
		for _, f := range BuiltIn() {
			if m := f.matchLine(line); m != nil && (m.Rule != nil || f.readsEvents || f.hasPrefix(line)) {
				return f
			}
		}
	}
	return nil
}

func (f *Format) hasPrefix(line string) bool {
	return f.prefix != nil && f.prefix.FindString(line) != ""
}

// Unrecognised is the error for a log in no known format. It shows how to write one.
func Unrecognised() error {
	return invalid(`not a log that Rejoin knows, nor JSON or CSV with an "outcome", "message" or "step".
The built-in formats are %s.
For another server, describe its lines in a file like this. Pass it as --format mygame.yaml, or in the console add
it beside the log:

  name: mygame
  time: {match: '^\[(.+?)\]', layout: '%%Y-%%m-%%d %%H:%%M:%%S'}
  prefix: '\[.+?\] '
  rules:
    - {match: '^player (?P<player>\S+) connected as #(?P<session>\d+)', step: joined}
    - {match: '^#(?P<session>\d+) timed out', step: closed, reason: timeout}

"rejoin diagnose --lines LOG" lists the log's commonest lines, and "rejoin formats NAME" prints a built-in format`,
		strings.Join(Names, ", "))
}
