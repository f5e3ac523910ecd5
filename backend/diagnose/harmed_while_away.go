package diagnose

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// harmedWhileAway: the game hurt a player who could not act.
var harmedWhileAway = rule{
	Rule: Rule{
		Name: reconnect.FoundHarmedWhileAway, Class: reconnect.ClassReview,
		Title: "Harmed while away",
	},
	needs: seenChange,
	check: findHarmedWhileAway,
}

func findHarmedWhileAway(d *drop) {
	const fix = "If absent players should be safe, shield them from the drop until they have caught up."
	harms := slices.DeleteFunc(d.ChangesWhileAway(), func(change *timeline.Entry) bool { return !change.Harmful })
	if len(harms) == 0 {
		return
	}
	more := ""
	if len(harms) > 1 {
		more = fmt.Sprintf(", and %d more", len(harms)-1)
	}
	d.found(harms[0], fix, "The player was harmed while away: %s%s.", cmp.Or(harms[0].What, "one change"), more)
}
