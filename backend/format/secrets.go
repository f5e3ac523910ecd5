package format

import (
	"regexp"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	blank       = "…"
	secretWords = `ticket|passw(?:or)?d|pwd|secret|jwt`
)

var (
	secretName  = regexp.MustCompile(`(?i)(?:` + secretWords + `)$`)
	namedSecret = regexp.MustCompile(`(?i)((?:` + secretWords + `|token|key|auth\w*)["']?` +
		`(?:\s*[=:]\s*["']?|\s+["'])(?:(?:Bearer|Basic) )?)[^\s?&"',;]+`)
	// After a space alone, only a digit tells "ticket 14af0c" from "ticket expired".
	spacedSecret = regexp.MustCompile(`(?i)((?:` + secretWords + `|token|bearer) +)[^\s"',;]*\d[^\s"',;]*`)
	// A long run of letters and digits is a ticket, whatever it is called.
	bareSecret = regexp.MustCompile(`[\w+/.=-]{32,}`)
)

// WithoutSecrets blanks what looks like a ticket or a password in free text.
func WithoutSecrets(text string) string {
	if !strings.ContainsAny(text, `=:"'0123456789`) {
		return text
	}
	return bareSecret.ReplaceAllStringFunc(withoutNamedSecrets(text), func(run string) string {
		if strings.ContainsAny(run, "0123456789") {
			return blank
		}
		return run
	})
}

func withoutNamedSecrets(text string) string {
	return spacedSecret.ReplaceAllString(namedSecret.ReplaceAllString(text, "${1}"+blank), "${1}"+blank)
}

// blankSecrets clears an event's free text of what is called a secret. It leaves a long id, which the game chose to give.
func blankSecrets(event *reconnect.Event) {
	event.Reason, event.What = reconnect.Reason(withoutNamedSecrets(string(event.Reason))), withoutNamedSecrets(event.What)
	for name, value := range event.Attributes {
		if secretName.MatchString(name) {
			event.Attributes[name] = blank
		} else if text, ok := value.(string); ok {
			event.Attributes[name] = withoutNamedSecrets(text)
		}
	}
}
