package diagnose

import (
	"fmt"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// clause words a figure for a sentence, and leaves it out if it is unknown.
func clause(format string, figure *reconnect.Millis) string {
	if figure == nil {
		return ""
	}
	return strings.Replace(format, "%s", figure.String(), 1)
}

// positive is the figure if it is above zero and has an end, else nil.
func positive(figure *reconnect.Millis) *reconnect.Millis {
	if figure == nil || *figure <= 0 || *figure > reconnect.Forever/2 {
		return nil
	}
	return figure
}

// named spells a session for a sentence.
func named(age string, s *timeline.Session) string {
	if s.ID == "" {
		return "the " + age + " session"
	}
	return "the " + age + " session " + reconnect.ShortID(s.ID)
}

// because spells a reason as an aside.
func because(reason reconnect.Reason) string {
	if reason == "" {
		return ""
	}
	return " (" + strings.ReplaceAll(string(reason), "_", " ") + ")"
}

// counted spells a number of things, as in "1 message" and "2 messages".
func counted(number int, thing string) string {
	if number == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", number, thing)
}

func ids(sessions []*timeline.Session) []string {
	const most = 20
	var all []string
	for _, s := range sessions[:min(len(sessions), most)] {
		all = append(all, s.ID)
	}
	return all
}
