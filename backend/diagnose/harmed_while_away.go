package diagnose

import (
	"cmp"
	"fmt"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// harmedWhileAway: the game hurt a player who could not act.
func harmedWhileAway(d *drop) *reconnect.Finding {
	const fix = "If absent players should be safe, shield them from the drop until they have caught up."
	var harms []*timeline.Entry
	for _, change := range d.changesWhileAway() {
		if change.Harmful {
			harms = append(harms, change)
		}
	}
	if len(harms) == 0 {
		return nil
	}
	more := ""
	if len(harms) > 1 {
		more = fmt.Sprintf(", and %d more", len(harms)-1)
	}
	return found(harms[0], fix, "The player was harmed while away: %s%s.", cmp.Or(harms[0].What, "one change"), more)
}

// changesWhileAway lists the changes from the drop until the player had their state back.
func (d *drop) changesWhileAway() []*timeline.Entry {
	began, back := d.began(), cmp.Or(d.last.Restored, d.last.Opened)
	var changes []*timeline.Entry
	for i := range d.Entries {
		if entry := &d.Entries[i]; entry.Is(reconnect.Changed) && !entry.Before(began) && !back.Before(entry) {
			changes = append(changes, entry)
		}
	}
	return changes
}
