package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// messagesLost: across the drop, fewer messages were applied than were numbered.
var messagesLost = rule{
	Rule: Rule{
		Name: reconnect.FoundMessagesLost, Class: reconnect.ClassBug, Promise: reconnect.PromiseDelivered,
		Title: "Messages lost",
	},
	needs: seenNumbers,
	cause: bySender,
	check: findMessagesLost,
}

func findMessagesLost(d *drop) {
	const fix = "Keep each numbered message until the other end acknowledges it, and send the rest again after a resume."
	for _, delivery := range d.Deliveries() {
		if delivery.Surplus < 0 {
			d.miscounted(delivery, fix, "never arrived")
		}
	}
}

// miscounted records how many messages went wrong, and which way they were going.
func (d *drop) miscounted(delivery timeline.Delivery, fix, fate string) {
	number, from, way := int(max(delivery.Surplus, -delivery.Surplus)), reconnect.Witness(""), ""
	switch delivery.After.Witness() {
	case reconnect.ByServer:
		from, way = reconnect.ByClient, " from the client"
	case reconnect.ByClient:
		from, way = reconnect.ByServer, " from the server"
	}
	evidence := d.found(delivery.After, fix, "%s%s %s: across the drop the numbers went on by %d, "+
		"and the count of those applied by %d.",
		counted(number, "message"), way, fate, delivery.Sent, delivery.Sent+delivery.Surplus)
	evidence.Count, evidence.From = number, from
}
