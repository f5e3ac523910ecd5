package lab

import (
	"fmt"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/session"
)

// Recipe is a fault, with the bugs to plant first, that shows one thing on the
// live simulation.
type Recipe struct {
	Name        string           `json:"name"`
	Description string           `json:"description" doc:"What it does, and what to watch for."`
	Fault       fault.Kind       `json:"fault"`
	For         reconnect.Millis `json:"for_ms"`
	Bugs        []session.Bug    `json:"bugs,omitempty"`
}

// Recipes lists the recipes, timed to fit the terms of the player they are for.
func Recipes(terms reconnect.Terms) []Recipe {
	brief := reconnect.MillisOf(fault.DefaultFor)
	margin := min(brief, terms.Grace/2)
	inside, outside := terms.Grace-margin, terms.Grace+margin
	long := min(reconnect.MillisOf(10*time.Second), inside) // spans a reward
	crash := reconnect.MillisOf(3 * time.Second)
	return []Recipe{
		{
			Name: "Back just inside the grace period", Fault: fault.Cut, For: inside,
			Description: fmt.Sprintf("Cuts for %s. Watch the countdown almost run out, and the player resume.", inside),
		},
		{
			Name: "Back just outside it", Fault: fault.Cut, For: outside,
			Description: fmt.Sprintf("Cuts for %s. Watch the slot go %s before the player is back and refused.", outside, margin),
		},
		{
			Name: "Force a duplicate", Fault: fault.HalfOpen, For: min(brief, terms.HeartbeatTimeout/4),
			Bugs:        []session.Bug{session.KeepOldSession},
			Description: "Plants keep_old_session and leaves the link half open. Watch for a second session, and a ghost.",
		},
		{
			Name: "Expired token", Fault: fault.ExpiredToken, For: margin,
			Description: "Cuts with a token about to expire. Watch the resume be refused while the slot is still held.",
		},
		{
			Name: "Long gap with a stale restore", Fault: fault.Cut, For: long,
			Bugs:        []session.Bug{session.RestoreHeldState},
			Description: fmt.Sprintf("Plants restore_held_state and cuts for %s. Watch the points earned meanwhile go missing in the report.", long),
		},
		{
			Name: "Server crash", Fault: fault.Crash, For: crash,
			Description: fmt.Sprintf("The server loses the match for %s. Watch everyone drop at once, and each resume be refused.", crash),
		},
	}
}
