package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Seen is a set of the kinds of evidence that rules and promises need.
type Seen uint32

// The values are stored, so none may change.
const (
	seenOpening       Seen = 1 << 0
	seenEnd           Seen = 1 << 1
	seenReason        Seen = 1 << 2
	seenDrop          Seen = 1 << 3
	seenHold          Seen = 1 << 4
	seenAttempt       Seen = 1 << 5
	seenRefusal       Seen = 1 << 6
	seenSync          Seen = 1 << 7
	seenRelease       Seen = 1 << 8
	seenChange        Seen = 1 << 9
	seenClientState   Seen = 1 << 10
	seenHeldState     Seen = 1 << 11
	seenRestoredState Seen = 1 << 12
	seenExpected      Seen = 1 << 13
	seenGrace         Seen = 1 << 14
	seenPlay          Seen = 1 << 15
	seenSlot          Seen = 1 << 16
	seenNumbers       Seen = 1 << 17
	seenGiveUp        Seen = 1 << 18
	seenFailure       Seen = 1 << 19
	seenDetection     Seen = 1 << 20
	seenActive        Seen = 1 << 21
	seenTokens        Seen = 1 << 22
	seenOneClock      Seen = 1 << 23
	seenAgreedClocks  Seen = 1 << 24
	seenStallEnd      Seen = 1 << 25
)

var waysToSend = map[Seen]string{
	seenOpening:       "`joined` when a session takes a slot, and `accepted` when it resumes one",
	seenEnd:           "`closed` or `held` when the server stops counting a session",
	seenReason:        "a `reason` on `closed`, `held` and `released`",
	seenDrop:          "`dropped`, dated when the client was last heard",
	seenHold:          "`held` when the grace period begins",
	seenAttempt:       "`attempted` when a resume reaches the server",
	seenRefusal:       "`refused`, with its `reason`",
	seenSync:          "`synced` when the client has caught up",
	seenRelease:       "`released` when the slot is given up",
	seenChange:        "`changed`, marked `harmful` where it is, for what happens to an absent player",
	seenClientState:   "the client's last `state` and `tick` on `dropped`",
	seenHeldState:     "the `state` and `tick` on `held`",
	seenRestoredState: "the `state` that was sent, on `restored`",
	seenExpected:      "`live_state` on `restored`, or a `patch` on every `changed`",
	seenGrace:         "the grace period, in the policy or as `grace_ms` on `held`",
	seenPlay:          "`playing` when an action of the player takes effect, and `stalled` when none does",
	seenSlot:          "the game's name for the seat, as `slot`, before the drop and after it",
	seenNumbers:       "`seq` and `count` on `playing`, before the drop and after it",
	seenGiveUp:        "`gave_up` when the client stops retrying",
	seenFailure:       "`failed`, with `what`, when the game's own assertion fails",
	seenDetection:     "`detected` when the client notices",
	seenActive:        "`active` on `accepted`, as two nodes' clocks cannot settle it",
	seenTokens:        "the `token` on each step that issues or presents one",
	seenOneClock:      "`held` and `released` from the same `node`",
	seenAgreedClocks:  "one `node` for all machines whose clocks agree: this return is too near the hold's end for two clocks",
	seenStallEnd:      "what followed the stall: `playing` if play went on, or `dropped` if the link had died",
}

// SeenInEvent is the evidence that one event gives.
func SeenInEvent(event *reconnect.Event) Seen {
	return seenInStep(event) | seenSlot.when(event.Slot != "") | seenNumbers.when(event.Seq != nil && event.Count != nil) |
		seenGrace.when(event.Grace > 0)
}

func seenInStep(event *reconnect.Event) Seen {
	switch event.Step {
	case reconnect.Joined, reconnect.Accepted, reconnect.Returned:
		return seenOpening | seenEnd.when(len(event.Active) > 0)
	case reconnect.Detected:
		return seenDetection
	case reconnect.Playing, reconnect.Stalled:
		return seenPlay
	case reconnect.GaveUp:
		return seenGiveUp
	case reconnect.Failed:
		return seenFailure
	case reconnect.Dropped:
		return seenDrop | seenClientState.when(event.State != nil)
	case reconnect.Held:
		return seenEnd | seenHold | seenReason.when(event.Reason != "") | seenHeldState.when(event.State != nil)
	case reconnect.Closed:
		return seenEnd | seenReason.when(event.Reason != "")
	case reconnect.Changed:
		return seenChange | seenExpected.when(event.Patch != nil)
	case reconnect.Attempted:
		return seenAttempt
	case reconnect.Refused:
		return seenAttempt | (seenRefusal | seenReason).when(event.Reason != "")
	case reconnect.Restored:
		return seenRestoredState.when(event.State != nil) | seenExpected.when(event.LiveState != nil)
	case reconnect.Synced:
		return seenSync
	case reconnect.Released:
		return seenRelease | seenReason.when(event.Reason != "")
	default:
		return 0
	}
}

// SeenInReport is the evidence that a report gives.
func SeenInReport(report *reconnect.Report) Seen {
	seen := seenGrace.when(report.Policy.Grace > 0) | seenExpected.when(report.ChangesComplete) |
		seenReason.when(report.Reason != "") |
		seenRefusal.when(report.Outcome == reconnect.OutcomeRefused && report.Reason != "")
	for i := range report.Timeline {
		seen |= SeenInEvent(&report.Timeline[i])
	}
	return seen
}

func (s Seen) when(condition bool) Seen {
	if condition {
		return s
	}
	return 0
}

// howToSend words each kind of evidence in the set.
func (s Seen) howToSend() (ways []string) {
	for kind := Seen(1); kind != 0; kind <<= 1 {
		if s&kind != 0 {
			ways = append(ways, waysToSend[kind])
		}
	}
	return ways
}
