package session

import (
	"slices"
	"strings"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/wire"
)

// Bug names a mistake that can be planted in a match.
type Bug string

// The bugs.
const (
	KeepOldSession       Bug = "keep_old_session"
	RefuseWhileConnected Bug = "refuse_while_connected"
	CloseByPlayer        Bug = "close_by_player"
	KeepGraceTimer       Bug = "keep_grace_timer"
	BurnTokenEarly       Bug = "burn_token_early"
	NoResume             Bug = "no_resume"
	RestoreHeldState     Bug = "restore_held_state"
	RestoreLastSave      Bug = "restore_last_save"
	ReplayTwice          Bug = "replay_twice"
	MissHeldSlot         Bug = "miss_held_slot"
	NextFreeSeat         Bug = "next_free_seat"
	NoGraceTimer         Bug = "no_grace_timer"
	OversizedRestore     Bug = "oversized_restore"
	LoseEarlyInputs      Bug = "lose_early_inputs"
	RepeatLastInput      Bug = "repeat_last_input"
	HoldOnOldClose       Bug = "hold_on_old_close"
	DeafAfterResume      Bug = "deaf_after_resume"
	KeepShield           Bug = "keep_shield"
	SilentTakeover       Bug = "silent_takeover"
)

// Mistake describes a bug.
type Mistake struct {
	Bug         Bug
	Description string // completes "the server ..."
	ShownBy     fault.Fault
	FoundAs     reconnect.FindingName

	plant func(*rules)
}

// Mistakes lists every bug that can be planted.
func Mistakes() []Mistake {
	brief := func(kind fault.Kind) fault.Fault { return fault.Fault{Kind: kind}.WithDefaults() }
	longCut := fault.Fault{Kind: fault.Cut, For: 10 * time.Second}
	return []Mistake{
		{
			KeepOldSession, "keeps the old session until its timeout",
			brief(fault.HalfOpen), reconnect.FoundDuplicateSession,
			func(r *rules) { r.takeOver = func(*Session, time.Time) {} },
		},
		{
			RefuseWhileConnected, "refuses a resume while the old session looks alive",
			brief(fault.HalfOpen), reconnect.FoundRejoinBlocked,
			func(r *rules) { r.objection = alreadyConnected },
		},
		{
			CloseByPlayer, "looks the session up by player when a socket closes",
			brief(fault.LateClose), reconnect.FoundLiveSessionKilled,
			func(r *rules) { r.sessionToClose = func(closed *Session) *Session { return closed.slot.latest } },
		},
		{
			KeepGraceTimer, "leaves the grace timer running after a resume",
			brief(fault.Cut), reconnect.FoundSlotReleasedEarly,
			func(r *rules) { r.stopGraceTimer = func(*slot) {} },
		},
		{
			BurnTokenEarly, "retires the old token before the new one is acknowledged",
			brief(fault.LoseReply), reconnect.FoundTokenBurned,
			func(r *rules) { r.afterRotation = (*slot).retireOldToken },
		},
		{
			NoResume, "treats a returning player as a new one", brief(fault.Cut), reconnect.FoundNoRecovery,
			func(r *rules) { r.welcomeBack = func(l *slot, now time.Time, s *Session) { l.table.Join(now, s) } },
		},
		{
			RestoreHeldState, "skips the changes made while the player was away", longCut, reconnect.FoundStaleRestore,
			func(r *rules) { r.stateToRestore = func(held, _ arena.State) arena.State { return held } },
		},
		{
			RestoreLastSave, "holds a save that is at least 1 s old", brief(fault.Cut), reconnect.FoundStaleRestore,
			func(r *rules) { r.stateToHold = func(l *slot) snapshot { return l.saves[0] } },
		},
		{
			ReplayTwice, "applies the changes made while the player was away twice",
			longCut, reconnect.FoundStateMismatch,
			func(r *rules) { r.stateToRestore = replayAgain },
		},
		{
			MissHeldSlot, "fails to find a held slot, as when the resume reaches another process",
			brief(fault.Cut), reconnect.FoundRefusedWhileHeld,
			func(r *rules) { r.objection = func(*slot) reconnect.Reason { return "unknown_session" } },
		},
		{
			NextFreeSeat, "puts a returning player in the next free seat", brief(fault.Cut), reconnect.FoundWrongSlot,
			func(r *rules) { r.stepIn = takeAnotherSeat },
		},
		{
			NoGraceTimer, "never starts the grace timer",
			fault.Fault{Kind: fault.Cut, For: 40 * time.Second}, reconnect.FoundSlotLeaked,
			func(r *rules) { r.graceEnd = func(time.Time, reconnect.Millis) time.Time { return time.Time{} } },
		},
		{
			OversizedRestore, "sends a restore too large to arrive before the client gives up",
			brief(fault.Cut), reconnect.FoundRestoreUnfinished,
			func(r *rules) { r.wayBack = func(peer Peer) Peer { return clogged{peer} } },
		},
		{
			LoseEarlyInputs, "discards the inputs that come just after a resume",
			brief(fault.Cut), reconnect.FoundMessagesLost,
			func(r *rules) { r.takesInput = onceSettled },
		},
		{
			RepeatLastInput, "applies the player's last input again at a resume",
			brief(fault.Cut), reconnect.FoundMessagesDoubled,
			func(r *rules) { r.afterResume = func(l *slot) { l.table.world.Repeat(l.avatar) } },
		},
		{
			HoldOnOldClose, "starts a hold when a replaced socket closes",
			brief(fault.LateClose), reconnect.FoundHeldWhileConnected,
			func(r *rules) { r.oldEndHolds = true },
		},
		{
			DeafAfterResume, "never reads the inputs of a resumed session",
			brief(fault.Cut), reconnect.FoundFrozenAfterResume,
			func(r *rules) { r.takesInput = func(s *Session, _ time.Time) bool { return s.resumedAt.IsZero() } },
		},
		{
			KeepShield, "leaves a returning player shielded", brief(fault.Cut), reconnect.FoundGameAssertion,
			func(r *rules) { r.stepIn = func(l *slot) { l.avatar.Away = false } },
		},
		{
			SilentTakeover, "closes a replaced session without saying why, and lets it resume",
			brief(fault.SecondDevice), reconnect.FoundTakeoverLoop,
			func(r *rules) {
				r.takeOver = func(old *Session, now time.Time) { old.close(now, reconnect.Replaced) }
				r.tokenIsSpent = func(*slot, int) bool { return false }
			},
		},
	}
}

func alreadyConnected(l *slot) reconnect.Reason {
	if len(l.sessions) > 0 {
		return reconnect.AlreadyConnected
	}
	return ""
}

func takeAnotherSeat(l *slot) {
	old, world := l.avatar, l.table.world
	world.Leave(old)
	l.name, l.avatar = l.table.nextSeat(), world.Enter(old.ID)
	l.avatar.Seq, l.avatar.Surplus = old.Seq, old.Surplus
}

// clogged is a connection on which everything waits behind a message that never ends.
type clogged struct{ Peer }

func (clogged) Send(*wire.Message) {}

func onceSettled(s *Session, now time.Time) bool {
	const settling = 200 * time.Millisecond
	return s.resumedAt.IsZero() || now.Sub(s.resumedAt) > settling
}

func replayAgain(held, live arena.State) arena.State {
	live.Score += live.Score - held.Score
	live.Health += live.Health - held.Health
	return live
}

// Bugs lists the name of every bug.
func Bugs() []Bug {
	var bugs []Bug
	for _, mistake := range Mistakes() {
		bugs = append(bugs, mistake.Bug)
	}
	return bugs
}

// Validate says so if there is no such bug.
func (b Bug) Validate() error {
	var names []string
	for _, known := range Bugs() {
		if b == known {
			return nil
		}
		names = append(names, string(known))
	}
	return reconnect.Errorf(reconnect.ErrInvalid, "there is no bug %q; choose from %s", b, strings.Join(names, ", "))
}

// Plant makes these the table's only bugs.
func (t *Table) Plant(bugs []Bug) {
	t.rules = correctRules()
	for _, mistake := range Mistakes() {
		if slices.Contains(bugs, mistake.Bug) {
			mistake.plant(&t.rules)
		}
	}
}
