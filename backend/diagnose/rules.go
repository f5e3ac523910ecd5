package diagnose

import (
	"fmt"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

// Rule describes a finding without any report.
type Rule struct {
	Name  reconnect.FindingName `json:"name"`
	Class reconnect.Class       `json:"class"`
	Title string                `json:"title"`
}

type rule struct {
	Rule
	check func(*drop) *reconnect.Finding // nil unless the evidence proves it
	needs Seen                           // the evidence that check looks for
}

// rules lists every rule, gravest first.
func rules() [17]rule {
	const (
		bug, outage, tuning = reconnect.ClassBug, reconnect.ClassOutage, reconnect.ClassTuning
		review, intended    = reconnect.ClassReview, reconnect.ClassIntended
	)
	return [...]rule{
		{Rule{reconnect.FoundDuplicateSession, bug, "Duplicate session"}, duplicateSession, seenOpening | seenEnd},
		{Rule{reconnect.FoundRejoinBlocked, bug, "Rejoin blocked by the old session"}, rejoinBlocked, seenAttempt | seenEnd},
		{Rule{reconnect.FoundLiveSessionKilled, bug, "Live session killed"}, liveSessionKilled, seenOpening | seenDrop | seenEnd},
		{Rule{reconnect.FoundSlotReleasedEarly, bug, "Slot released early"}, slotReleasedEarly, seenHold | seenRelease | seenGrace},
		{Rule{reconnect.FoundTokenBurned, bug, "Token burned before its successor arrived"}, tokenBurned, seenAttempt | seenSync | seenRefusal},
		{Rule{reconnect.FoundNoRecovery, bug, "Returning player treated as new"}, noRecovery, seenOpening | seenEnd},
		{Rule{reconnect.FoundStaleRestore, bug, "Stale state restored"}, staleRestore, seenHeldState | seenRestoredState | seenExpected},
		{Rule{reconnect.FoundStateMismatch, bug, "Wrong state restored"}, stateMismatch, seenRestoredState | seenExpected},
		{Rule{reconnect.FoundServerFailure, outage, "Server failure"}, serverFailure, seenReason},
		{Rule{reconnect.FoundGraceExpired, tuning, "Back after the grace period"}, graceExpired, seenRefusal},
		{Rule{reconnect.FoundTokenTooShort, tuning, "Token expired while the slot was held"}, tokenTooShort, seenRefusal},
		{Rule{reconnect.FoundLateDetection, tuning, "Drop noticed late"}, lateDetection, seenDrop | seenEnd},
		{Rule{reconnect.FoundTimeoutTooShort, tuning, "Heartbeat timeout too short"}, timeoutTooShort, seenDrop | seenHold | seenReason},
		{Rule{reconnect.FoundRemovedByLogic, review, "Removed by the server"}, removedByLogic, seenReason},
		{Rule{reconnect.FoundHarmedWhileAway, review, "Harmed while away"}, harmedWhileAway, seenChange},
		{Rule{reconnect.FoundStateChanged, review, "State changed across the drop"}, stateChanged, seenClientState | seenRestoredState},
		{Rule{reconnect.FoundTokenRejected, intended, "Token rejected"}, tokenRejected, seenRefusal},
	}
}

// Rules lists every finding that Diagnose can make, gravest first.
func Rules() []Rule {
	var all []Rule
	for _, rule := range rules() {
		all = append(all, rule.Rule)
	}
	return all
}

// Title is a finding's short heading.
func Title(name reconnect.FindingName) string {
	for _, rule := range rules() {
		if rule.Name == name {
			return rule.Title
		}
	}
	return string(name)
}

// found starts a finding at the step where things went wrong, if that was seen.
func found(at *timeline.Entry, fix, format string, args ...any) *reconnect.Finding {
	finding := &reconnect.Finding{Summary: fmt.Sprintf(format, args...), Fix: fix}
	if at != nil {
		finding.Evidence.Event = new(at.Index)
	}
	return finding
}

// clause words a figure for a sentence, and leaves it out if it is unknown.
func clause(format string, figure *reconnect.Millis) string {
	if figure == nil {
		return ""
	}
	return fmt.Sprintf(format, *figure)
}

// named spells a session for a sentence.
func named(age string, s *timeline.Session) string {
	if s.ID == "" {
		return "the " + age + " session"
	}
	return "the " + age + " session " + s.ID
}
