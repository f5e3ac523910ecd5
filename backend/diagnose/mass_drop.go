package diagnose

import (
	"fmt"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// massDrop: most players of the source, or of one node, dropped at once across matches.
var massDrop = rule{
	Rule: Rule{
		Name: reconnect.FoundMassDrop, Class: reconnect.ClassOutage,
		Title: "Mass drop",
	},
	needs: seenOpening | seenEnd | seenReason,
	cause: func(finding reconnect.Finding, _ reconnect.Summary) string { return finding.Evidence.Node },
	check: findMassDrop,
}

func findMassDrop(d *drop) {
	mass := d.MassDrop
	if mass.Players == 0 {
		return
	}
	place, retries := "online", ""
	if mass.Node != "" {
		place = fmt.Sprintf("on the node %q", reconnect.ShortID(mass.Node))
	}
	fix := "Look for a deploy, a restart or a network failure at this time. Drain a server before you stop it."
	switch mass.Retries {
	case reconnect.RetriesInStep:
		retries = ", and their retries came in step"
		fix += " Add random jitter to the client's retries, so that they do not all arrive at once."
	case reconnect.RetriesSpread:
		retries = "; their retries were spread out"
	}
	evidence := d.found(d.Began(), fix, "%d of the %d players %s dropped within 2 s%s.", mass.Players, mass.Online, place, retries)
	evidence.Count, evidence.Node = mass.Players, mass.Node
}
