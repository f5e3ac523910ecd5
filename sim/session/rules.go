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
	stopGraceTimer func(*slot)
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
