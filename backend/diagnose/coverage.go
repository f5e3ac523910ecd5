package diagnose

import (
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Seen is a set of the kinds of evidence that rules need. Its values are stored,
// so a new kind takes the next bit.
type Seen uint32

const (
	seenOpening Seen = 1 << iota
	seenEnd
	seenReason
	seenDrop
	seenHold
	seenAttempt
	seenRefusal
	seenSync
	seenRelease
	seenChange
	seenClientState
	seenHeldState
	seenRestoredState
	seenExpected
	seenGrace
	seenAll = 1<<iota - 1
)

// Coverage says whether the evidence seen so far can prove a finding.
type Coverage struct {
	Rule
	Possible bool     `json:"possible"`
	Send     []string `json:"send,omitempty" doc:"What to send next to make it possible, with field names in backticks."`
}

// SeenInEvent is the evidence that one event gives.
func SeenInEvent(event *reconnect.Event) Seen {
	switch event.Step {
	case reconnect.Joined, reconnect.Accepted:
		return seenOpening | seenEnd.when(len(event.Active) > 0)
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
		seenReason.when(report.Reason != "") | seenRefusal.when(report.Outcome == reconnect.OutcomeRefused && report.Reason != "")
	for i := range report.Timeline {
		seen |= SeenInEvent(&report.Timeline[i])
	}
	return seen
}

// Coverage says, for every finding, whether this evidence is enough to find it.
func (s Seen) Coverage() []Coverage {
	var all []Coverage
	for _, rule := range rules() {
		coverage := Coverage{Rule: rule.Rule, Possible: rule.needs&^s == 0}
		for _, kind := range (rule.needs &^ s).each() {
			coverage.Send = append(coverage.Send, kind.howToSend())
		}
		all = append(all, coverage)
	}
	return all
}

func (s Seen) when(condition bool) Seen {
	if condition {
		return s
	}
	return 0
}

func (s Seen) each() []Seen {
	var kinds []Seen
	for kind := Seen(1); kind < seenAll; kind <<= 1 {
		if s&kind != 0 {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}

func (s Seen) howToSend() string {
	return map[Seen]string{
		seenOpening:       "`joined` when a session takes a slot, and `accepted` when it resumes one",
		seenEnd:           "`closed` or `held` when the server stops counting a session",
		seenReason:        "a `reason` on `closed`, `held` and `released`",
		seenDrop:          "`dropped`, dated when the client was last heard",
		seenHold:          "`held` when the grace period begins",
		seenAttempt:       "`attempted` when a resume reaches the server",
		seenRefusal:       "`refused`, with its `reason`",
		seenSync:          "`synced` when the client acknowledges its new token",
		seenRelease:       "`released` when the slot is given up",
		seenChange:        "`changed`, marked `harmful` where it is, for what happens to an absent player",
		seenClientState:   "the client's last `state` and `tick` on `dropped`",
		seenHeldState:     "the `state` and `tick` on `held`",
		seenRestoredState: "`restored`, with the `state` that was sent",
		seenExpected:      "`live_state` on `restored`, or a `patch` on every `changed`",
		seenGrace:         "the grace period, as `policy.grace_ms`",
	}[s]
}
