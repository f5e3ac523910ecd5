package format

import (
	"regexp"
	"strings"

	"github.com/tidwall/gjson"
)

// The parts that loggers put before a message. A bare name is not among them: nothing
// tells the logger in "INFO arena: " from the player in "INFO bo: ".
const (
	gap      = `[\s\[\]|:-]*`
	moment   = `(?:[A-Z][a-z]{2} +\d+ |[\d/.-]+[T -])?\d\d[:.]\d\d[:.]\d\d(?:[.,:]\d+)?(?:Z| ?[-+]\d\d:?\d\d| UTC)?`
	level    = `(?:(?i:trace|debug|info|notice|warn(?:ing)?|error|fatal)|DBG|INF|WRN|ERR|LOG)`
	thread   = `(?:main|[\w .#-]*(?i:thread|worker|exec)[\w .#-]*)`
	codeName = `(?:[a-z]\w*(?:\.\w+){2,}|[\w./-]+\.\w+:\d+|\w+(?:::\w+)+)` // com.game.Arena, main.go:12, game::net
	// What syslog, Docker Compose and Kubernetes put before a program's own line.
	collector = `(?:` + moment + ` \S+ [\w./-]+\[\d+\]: |[\w.-]+[-_]\d+ +\| |` + moment + ` std(?:out|err) F )`
)

// loggersPrefix matches what may stand before REJOIN where the format does not say.
var loggersPrefix = regexp.MustCompile(`^` + collector + `?(?:` + strings.Join([]string{
	`\s*(?:\[?` + moment + gap + `)?(?:\[` + thread + `(?:\] ?\[?|/)` + level + gap + `|\[?` + level + gap + `)?` +
		`(?:` + codeName + gap + `)?`,
	level + `[\s:]+` + moment + gap,
	`(?:\[` + moment + `\]\[[ \d]+\]\w+|Log[A-Z]\w+): (?:Display: |Verbose: |Warning: |Error: )?`, // Unreal
	level + `:[\w.]+:`, // Python
	moment + ` - [\w.]+ - ` + level + ` - `,
	moment + `\|` + level + `\|[\w.]+\|`,        // NLog
	`\[` + moment + ` ` + level + ` +[\w:]+\] `, // env_logger
}, "|") + `)$`)

var (
	chat       = regexp.MustCompile(`(?i)chat`)
	speakerKey = regexp.MustCompile(`(?i)chat|^(?:from|sender|author|speaker)`)
)

// mayBeTyped reports whether a player could have put REJOIN where it stands: in a line's
// message, after the text before. Only what is known to be the logger's may precede it.
func (f *Format) mayBeTyped(line, message, before string, isJSON bool) bool {
	switch {
	case isJSON && isChatRecord(line, message):
		return true
	case !isJSON && chat.MatchString(strings.TrimSuffix(line, message)+before):
		return true
	case before == "":
		return false
	case f.beforePrinted != nil:
		return !f.beforePrinted.MatchString(before)
	default:
		return f.prefix != nil || !loggersPrefix.MatchString(before)
	}
}

// isChatRecord reports whether a JSON logger's other fields say that its message is a player's.
func isChatRecord(object, message string) bool {
	for key, value := range gjson.Parse(object).ForEach {
		if speakerKey.MatchString(key.Str) || value.Str != message && chat.MatchString(value.Str) {
			return true
		}
	}
	return false
}
