package diagnose

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// fixedAgeCuts: many players' links are lost at one session age, whenever they began.
var fixedAgeCuts = rule{
	Rule: Rule{
		Name: reconnect.FoundFixedAgeCuts, Class: reconnect.ClassOutage,
		Title: "Links cut at a fixed age",
	},
	needs: seenOpening | seenEnd | seenReason,
	cause: byAge,
	check: findFixedAgeCuts,
}

func findFixedAgeCuts(d *drop) {
	const fix = "Look for a time limit of this length on a proxy or load balancer in front of the server, and raise it."
	if d.AgeLimit > 0 {
		d.found(d.Began(), fix, "The link was lost about %s into its session. So were ten or more of several players, "+
			"at different times, which is far more than chance explains.", d.AgeLimit).Age = new(d.AgeLimit)
	}
}

// byAge rounds to the second, since each day's drops give a slightly different figure.
func byAge(finding reconnect.Finding, _ reconnect.Summary) string {
	if finding.Evidence.Age == nil {
		return ""
	}
	return "at " + reconnect.MillisOf(finding.Evidence.Age.Duration().Round(time.Second)).String()
}
