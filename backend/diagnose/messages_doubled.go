package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// messagesDoubled: across the drop, more messages were applied than were numbered.
var messagesDoubled = rule{
	Rule: Rule{
		Name: reconnect.FoundMessagesDoubled, Class: reconnect.ClassBug, Promise: reconnect.PromiseDelivered,
		Title: "Messages applied twice",
	},
	needs: seenNumbers,
	cause: bySender,
	check: findMessagesDoubled,
}

func findMessagesDoubled(d *drop) {
	const fix = "Remember the highest number applied across a resume, and skip any message at or below it."
	for _, delivery := range d.Deliveries() {
		if delivery.Surplus > 0 {
			d.miscounted(delivery, fix, "took effect twice")
		}
	}
}
