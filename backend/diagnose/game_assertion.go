package diagnose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// gameAssertion: the game says itself that something is wrong. Each assertion is a finding of its own.
var gameAssertion = rule{
	Rule: Rule{
		Name: reconnect.FoundGameAssertion, Class: reconnect.ClassBug, Promise: reconnect.PromisePlaying,
		Title: "The game's own assertion failed",
	},
	needs: seenFailure,
	cause: func(finding reconnect.Finding, _ reconnect.Summary) string { return finding.Evidence.What },
	check: findGameAssertion,
}

func findGameAssertion(d *drop) {
	const fix, most = "Find this assertion in the game's code, and what the steps before it did to break it.", 20
	var seen []string
	for _, failure := range d.Failures {
		if slices.Contains(seen, failure.What) || len(seen) == most {
			continue
		}
		seen = append(seen, failure.What)
		d.found(failure, fix, "The game's own assertion failed: %.200s.",
			strings.TrimRight(cmp.Or(failure.What, "it does not say which"), ".")).What = failure.What
	}
}
