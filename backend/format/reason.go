package format

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/goccy/go-yaml"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const maxReasonBytes = 200

// reasonRule gives Rejoin's word for a server's own wording of a reason.
type reasonRule struct {
	wording *regexp.Regexp
	reason  string
}

func compileReasons(written yaml.MapSlice) (rules []reasonRule, err error) {
	for _, item := range written {
		wording, err := regexp.Compile(fmt.Sprint(item.Value))
		if err != nil {
			return nil, fmt.Errorf("%v: %w", item.Key, err)
		}
		rules = append(rules, reasonRule{wording, fmt.Sprint(item.Key)})
	}
	return rules, nil
}

// reasonFor translates a server's wording, or else keeps as much of it as may be stored.
func (f *Format) reasonFor(wording string) string {
	for _, rule := range f.reasons {
		if rule.wording.MatchString(wording) {
			return rule.reason
		}
	}
	wording = WithoutSecrets(wording)
	return strings.ToValidUTF8(wording[:min(len(wording), maxReasonBytes)], "")
}

// endsSession reports whether a step is the last of a connection.
func endsSession(step reconnect.Step) bool {
	return step == reconnect.Closed || step == reconnect.Held || step == reconnect.Refused
}
