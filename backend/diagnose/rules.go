package diagnose

import (
	"slices"
	"strings"
	"unicode"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// rules lists every rule, gravest first. One may defer to the findings of those before it.
var rules = []*rule{
	&heldWhileConnected,
	&duplicateSession,
	&takeoverLoop,
	&rejoinBlocked,
	&liveSessionKilled,
	&slotReleasedEarly,
	&tokenBurned,
	&wrongSlot,
	&noRecovery,
	&refusedWhileHeld,
	&restoreUnfinished,
	&staleRestore,
	&stateMismatch,
	&messagesLost,
	&messagesDoubled,
	&frozenAfterResume,
	&gameAssertion,
	&slotLeaked,
	&serverFailure,
	&massDrop,
	&fixedAgeCuts,
	&gaveUpEarly,
	&graceExpired,
	&tokenTooShort,
	&lateDetection,
	&timeoutTooShort,
	&removedByLogic,
	&unexplained,
	&harmedWhileAway,
	&stateChanged,
	&tokenRejected,
}

// Rule describes a finding without any report.
type Rule struct {
	Name    reconnect.FindingName `json:"name"`
	Class   reconnect.Class       `json:"class"`
	Promise reconnect.Promise     `json:"promise,omitempty" doc:"The promise that the finding breaks, if any."`
	Title   string                `json:"title"`
}

type rule struct {
	Rule
	needs Seen        // the evidence that check looks for
	check func(*drop) // calls found if the evidence proves it
	// cause tells two issues of the finding apart. Without one, a source has a single issue.
	cause func(reconnect.Finding, reconnect.Summary) string
}

// Rules lists every finding that Diagnose can make, gravest first.
func Rules() []Rule {
	all := make([]Rule, len(rules))
	for i, rule := range rules {
		all[i] = rule.Rule
	}
	return all
}

func ruleNamed(name reconnect.FindingName) *rule {
	for _, rule := range rules {
		if rule.Name == name {
			return rule
		}
	}
	return &rule{Rule: Rule{Name: name, Title: string(name)}}
}

// Title is a finding's short heading.
func Title(name reconnect.FindingName) string { return ruleNamed(name).Title }

// PromiseOf is the promise that a finding breaks, or "" if it breaks none.
func PromiseOf(name reconnect.FindingName) reconnect.Promise { return ruleNamed(name).Promise }

// Cause is what separates two issues of one finding. Issues are stored under it, so it must not change.
func Cause(finding reconnect.Finding, summary reconnect.Summary) string {
	if cause := ruleNamed(finding.Name).cause; cause != nil {
		return cause(finding, summary)
	}
	return ""
}

func byReason(_ reconnect.Finding, summary reconnect.Summary) string { return string(summary.Reason) }

func bySender(finding reconnect.Finding, _ reconnect.Summary) string {
	if finding.Evidence.From == "" {
		return ""
	}
	return "from the " + string(finding.Evidence.From)
}

// byPaths lists the paths that differ. A part with a digit is likely an index or an ID, and becomes a star.
func byPaths(finding reconnect.Finding, _ reconnect.Summary) string {
	paths := make([]string, len(finding.Evidence.Paths))
	for i, path := range finding.Evidence.Paths {
		parts := strings.Split(path, "/")
		for j, part := range parts {
			if strings.ContainsFunc(part, unicode.IsDigit) {
				parts[j] = "*"
			}
		}
		paths[i] = strings.Join(parts, "/")
	}
	slices.Sort(paths)
	return strings.Join(slices.Compact(paths), ", ")
}
