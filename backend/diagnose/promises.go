package diagnose

import (
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Promise describes a promise without any report.
type Promise struct {
	Name  reconnect.Promise `json:"name"`
	Title string            `json:"title"`
	Means string            `json:"means" doc:"What the player can count on."`
}

type promise struct {
	Promise
	needs Seen // the evidence that lets a source keep it
	// judge is asked where no finding has broken the promise. With Unproven it gives the evidence that would settle it.
	judge func(*drop) (reconnect.Standing, Seen)
}

var promises = [...]promise{
	{
		Promise{reconnect.PromiseNoticed, "Noticed", "A dead link is noticed in good time, and a live one is not given up."},
		seenDrop | seenEnd, judgeNoticed,
	},
	{
		Promise{reconnect.PromiseHeld, "Held", "The slot is kept for the grace period, and no longer."},
		seenHold | seenRelease | seenGrace, judgeHeld,
	},
	{
		Promise{reconnect.PromiseRetried, "Retried", "The client keeps trying while the slot is held."},
		seenAttempt, judgeRetried,
	},
	{
		Promise{reconnect.PromiseAdmitted, "Admitted", "Their own attempt, made in time, gets their own slot back."},
		seenOpening | seenAttempt, judgeAdmitted,
	},
	{
		Promise{reconnect.PromiseOneSession, "One session", "They are in the match once."},
		seenOpening | seenEnd, judgeOneSession,
	},
	{
		Promise{reconnect.PromiseRestored, "Restored", "The restore finishes, with the right state."},
		seenSync | seenRestoredState | seenExpected, judgeRestored,
	},
	{
		Promise{reconnect.PromiseDelivered, "Delivered", "Numbered messages arrive once each, both ways."},
		seenNumbers, judgeDelivered,
	},
	{
		Promise{reconnect.PromisePlaying, "Playing", "They stay in, and what they do takes effect."},
		seenPlay, judgePlaying,
	},
}

// Promises lists the promises in the order in which a reconnect meets them.
func Promises() []Promise {
	all := make([]Promise, len(promises))
	for i, promise := range promises {
		all[i] = promise.Promise
	}
	return all
}

// ToProve says what to send so that a promise which a diagnosed report leaves unproven
// would be settled. It reads on from "Send", has field names in backticks, and is
// empty for any other promise.
func ToProve(report reconnect.Report, name reconnect.Promise) string {
	if report.Promises.Of(name) != reconnect.Unproven {
		return ""
	}
	d := readDrop(report)
	promise := promises[slices.Index(reconnect.AllPromises, name)]
	_, wanted := promise.judge(d)
	if missing := wanted &^ SeenInReport(&report); missing != 0 {
		return strings.Join(missing.howToSend(), "; and ")
	}
	switch {
	case d.Outcome == reconnect.OutcomeUnknown || wanted == 0:
		return "the rest of this drop's events"
	default:
		return strings.Join(wanted.howToSend(), "; and ") + ", for this drop too"
	}
}

// The answers of a judge. A promise that does not apply has no standing.
func kept() (reconnect.Standing, Seen)                { return reconnect.Kept, 0 }
func inapplicable() (reconnect.Standing, Seen)        { return "", 0 }
func unproven(wanted Seen) (reconnect.Standing, Seen) { return reconnect.Unproven, wanted }
