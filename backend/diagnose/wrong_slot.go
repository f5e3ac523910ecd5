package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// wrongSlot: a resume gave the player another seat or character than they had.
var wrongSlot = rule{
	Rule: Rule{
		Name: reconnect.FoundWrongSlot, Class: reconnect.ClassBug, Promise: reconnect.PromiseAdmitted,
		Title: "Back in the wrong slot",
	},
	needs: seenOpening | seenSlot,
	check: findWrongSlot,
}

func findWrongSlot(d *drop) {
	const fix = "Tie a token to one slot, and find the slot by the token alone: never by address, " +
		"position or order of arrival."
	for _, s := range d.Returns {
		if before, after := s.SlotNames(); after != nil && before.Slot != after.Slot && s.Entrance() == timeline.Resumed {
			d.found(after, fix, "The player dropped from the slot %q and was resumed into %q.",
				reconnect.ShortID(before.Slot), reconnect.ShortID(after.Slot)).Sessions = []string{before.Owner.ID, s.ID}
			return
		}
	}
}
