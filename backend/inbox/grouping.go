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

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const maxCauseRunes = 300

// group is an issue that a report belongs to.
type group struct {
	id      string
	finding reconnect.FindingName
	class   reconnect.Class
	cause   string
}

// groupsOf gives a report one issue for each finding, or else one for its message.
func groupsOf(report reconnect.Report) []group {
	var groups []group
	add := func(finding reconnect.Finding, cause string) {
		cause = fmt.Sprintf("%.*s", maxCauseRunes, cause)
		sum := sha256.Sum256([]byte(report.Source + "\x00" + string(finding.Name) + "\x00" + cause))
		g := group{id: hex.EncodeToString(sum[:8]), finding: finding.Name, class: finding.Class, cause: cause}
		if !slices.ContainsFunc(groups, func(other group) bool { return other.id == g.id }) {
			groups = append(groups, g)
		}
	}
	for _, finding := range report.Findings {
		add(finding, causeOf(finding, report.Summary))
	}
	if gist := gistOf(report.Message); len(groups) == 0 && gist != "" {
		add(reconnect.Finding{}, gist)
	}
	return groups
}

// causeOf is what separates two issues of one finding.
func causeOf(finding reconnect.Finding, summary reconnect.Summary) string {
	switch finding.Name {
	case reconnect.FoundTokenRejected, reconnect.FoundRejoinBlocked:
		return string(summary.Reason)
	case reconnect.FoundServerFailure:
		if summary.Reason.ServerFailure() {
			return string(summary.Reason)
		}
	}
	paths := make([]string, len(finding.Evidence.Paths))
	for i, path := range finding.Evidence.Paths {
		paths[i] = strings.Join(generalise(strings.Split(path, "/"), "*"), "/")
	}
	slices.Sort(paths)
	return strings.Join(slices.Compact(paths), ", ")
}

// gistOf is a message without its letter case, punctuation and numbers.
func gistOf(message string) string {
	message = strings.NewReplacer("'", "", "’", "").Replace(strings.ToLower(norm.NFKC.String(message)))
	words := strings.FieldsFunc(message, func(r rune) bool { return !unicode.In(r, unicode.Letter, unicode.Mark, unicode.Digit) })
	return cmp.Or(strings.Join(slices.Compact(generalise(words, "#")), " "), strings.TrimSpace(message))
}

// generalise replaces each part that holds a digit, and so is likely an index or an ID.
func generalise(parts []string, placeholder string) []string {
	for i, part := range parts {
		if strings.ContainsFunc(part, unicode.IsDigit) {
			parts[i] = placeholder
		}
	}
	return parts
}
