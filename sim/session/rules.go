package session

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
)

// rules are the decisions that real servers get wrong. Each planted bug
// replaces one of them.
type rules struct {
	objection      func(*slot) reconnect.Reason
	welcomeBack    func(*slot, time.Time, *Session)
	takeOver       func(old *Session, now time.Time)
	sessionToClose func(closed *Session) *Session
	oldEndHolds    bool
	graceEnd       func(now time.Time, grace reconnect.Millis) time.Time
	stopGraceTimer func(*slot)
	tokenIsSpent   func(l *slot, serial int) bool
	stepIn         func(*slot)
	wayBack        func(Peer) Peer
	afterResume    func(*slot)
	takesInput     func(s *Session, now time.Time) bool
	afterRotation  func(*slot)
	stateToHold    func(*slot) snapshot
	stateToRestore func(held, live arena.State) arena.State
}

func correctRules() rules {
	return rules{
		// A valid token takes the slot at once, whatever the old socket seems to be doing.
		objection: func(*slot) reconnect.Reason { return "" },
		// A returning player gets their own slot back.
		welcomeBack: (*slot).resume,
		// The old session ends before the new one begins.
		takeOver: func(old *Session, now time.Time) { old.dismiss(now, reconnect.Replaced) },
		// A close only ever affects its own session.
		sessionToClose: func(closed *Session) *Session { return closed },
		// The end of a session that has been replaced starts no hold.
		oldEndHolds: false,
		// A hold starts a timer.
		graceEnd: func(now time.Time, grace reconnect.Millis) time.Time { return now.Add(grace.Duration()) },
		// A token is spent once a newer one has been acknowledged.
		tokenIsSpent: func(l *slot, serial int) bool { return serial < l.good.serial },
		// The player's own avatar comes back into play, as it was.
		stepIn: func(l *slot) { l.avatar.StepIn() },
		// A restore is small, and holds nothing up.
		wayBack: func(peer Peer) Peer { return peer },
		// Only the client sends inputs again, and only those that were not applied.
		afterResume: func(*slot) {},
		// Inputs count from the moment that a session exists.
		takesInput: func(*Session, time.Time) bool { return true },
		// The grace period ends with the resume.
		stopGraceTimer: func(l *slot) { l.graceEndsAt = time.Time{} },
		// The old token stays good until the client acknowledges the new one.
		afterRotation: func(*slot) {},
		// What is held is the state of that very tick.
		stateToHold: (*slot).snapshot,
		// What is restored is the world's own state.
		stateToRestore: func(_, live arena.State) arena.State { return live },
	}
}
