package inbox

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const maxCauseRunes = 300

// group is an issue that a report belongs to.
type group struct {
	id      string
	finding reconnect.FindingName
	class   reconnect.Class
	cause   string
	status  IssueStatus // with which the issue opens
}

// groupsOf gives a report one issue for each finding, or else one for its message.
func groupsOf(report reconnect.Report) []group {
	var groups []group
	add := func(finding reconnect.Finding, cause string) {
		cause = fmt.Sprintf("%.*s", maxCauseRunes, cause)
		sum := sha256.Sum256([]byte(report.Source + "\x00" + string(finding.Name) + "\x00" + cause))
		g := group{id: hex.EncodeToString(sum[:8]), finding: finding.Name, class: finding.Class, cause: cause, status: StatusOpen}
		if !slices.ContainsFunc(groups, func(other group) bool { return other.id == g.id }) {
			groups = append(groups, g)
		}
	}
	for _, finding := range report.Findings {
		add(finding, diagnose.Cause(finding, report.Summary))
	}
	if gist := gistOf(report.Message); len(groups) == 0 && gist != "" {
		add(reconnect.Finding{}, gist)
		if report.Attributes[reconnect.UnrelatedAttribute] == true { // a game's other errors would bury its reconnects
			groups[0].status = StatusIgnored
		}
	}
	return groups
}

// gistOf is a message without its letter case, punctuation and numbers.
func gistOf(message string) string {
	message = strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(norm.NFKC.String(message)))
	words := strings.FieldsFunc(message, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) })
	return cmp.Or(strings.Join(slices.Compact(generalise(words)), " "), strings.TrimSpace(message))
}

// generalise replaces each part that holds a digit, and so is likely an index or an ID.
func generalise(parts []string) []string {
	for i, part := range parts {
		if strings.ContainsFunc(part, unicode.IsDigit) {
			parts[i] = "#"
		}
	}
	return parts
}
