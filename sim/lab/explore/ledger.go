package explore

import (
	"encoding/json"
	"fmt"
	"slices"
	"time"

	jsonpatch "github.com/evanphx/json-patch/v5"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// ledger is the checkers' own account of one player, kept from events alone.
type ledger struct {
	*Verdict
	scenario scenario.Scenario
	player   string

	open   []string          // sessions
	broken []string          // sessions whose link a fault took
	tokens []reconnect.Token // of the standing slot, oldest first
	// Tokens before spent must be refused, and those from sure on accepted. A
	// renewal lies between, as no event says when it was acknowledged.
	spent, sure int
	owed        string // the session whose valid resume awaits its answer
	maybeSpent  bool   // its token lies between, so token_used is a right answer too
	forbidden   string // the session whose resume must be refused

	slot      string
	takeovers int    // of sessions whose link was healthy
	syncing   string // the session that is yet to finish its restore

	graceEndsAt time.Time // zero unless held
	expected    json.RawMessage
	clientTick  int64
}

func (v *Verdict) checkEvents(s scenario.Scenario) {
	for _, player := range s.Cast() {
		l := &ledger{Verdict: v, scenario: s, player: player}
		for _, event := range v.Result.Events {
			if event.Player == player {
				l.checkSessions(event)
				l.checkPlay(event)
				l.checkResume(event)
				l.checkGrace(event)
				l.checkState(event)
			}
		}
		if l.owed != "" {
			v.breaks(ResumeJudged, "the resume of %s's %s was never answered", player, l.owed)
		}
		if !l.graceEndsAt.IsZero() {
			v.breaks(GraceKept, "%s's slot was never released", player)
		}
	}
}

func (l *ledger) fail(rule Rule, event reconnect.Event, what string) {
	l.breaks(rule, "at %s, %s's %s %s", reconnect.Between(scenario.Epoch(), event.At), l.player, event.Session, what)
}

func (l *ledger) checkSessions(event reconnect.Event) {
	switch event.Step {
	case reconnect.Joined, reconnect.Accepted:
		if len(l.open) > 0 {
			l.fail(OneSession, event, "opened while "+l.open[0]+" was still open")
		}
		l.open = append(l.open, event.Session)
	case reconnect.Dropped:
		if event.By == reconnect.ByClient {
			l.broken = append(l.broken, event.Session)
		}
	case reconnect.Held, reconnect.Closed:
		l.open = slices.DeleteFunc(l.open, func(id string) bool { return id == event.Session })
		lost := event.Reason == reconnect.ConnectionLost || event.Reason == reconnect.Timeout
		switch {
		case slices.Contains(l.broken, event.Session) || l.lagging(event.At):
		case lost && event.Session == l.syncing:
			l.fail(RestoreArrives, event, "was let in, and ended before it had caught up")
		case lost:
			l.fail(HealthyKept, event, "was ended as "+string(event.Reason)+" with nothing wrong on its link")
		case event.Reason == reconnect.Replaced:
			// Each step can bring one more client, which may take over once.
			if l.takeovers++; l.takeovers > len(l.scenario.Steps) {
				l.fail(NoFight, event, "was taken over, though no new client had come")
			}
		}
	}
}

func (l *ledger) checkPlay(event reconnect.Event) {
	if event.Seq != nil && *event.Seq != *event.Count {
		l.fail(InputsOnce, event, fmt.Sprintf("had %d inputs applied, of %d", *event.Count, *event.Seq))
	}
	switch event.Step {
	case reconnect.Joined:
		l.slot = event.Slot
	case reconnect.Accepted:
		if l.syncing = event.Session; event.Slot != l.slot {
			l.fail(OwnSlot, event, "was given "+event.Slot+", not "+l.slot)
		}
	case reconnect.Synced:
		l.syncing = ""
	case reconnect.Stalled:
		l.fail(InputsCount, event, "was heard, and none of its inputs was applied")
	case reconnect.Failed:
		l.fail(GameHolds, event, "broke the assertion that "+event.What)
	}
}

// lagging reports whether a slow network may have made either end give up by now.
func (l *ledger) lagging(now time.Time) bool {
	elapsed := now.Sub(scenario.Epoch())
	slows := func(f fault.Fault) bool {
		return f.Kind == fault.Lag || f.Kind == fault.Loss || f.Kind == fault.Throttle
	}
	return slices.ContainsFunc(l.scenario.Schedule(), func(step scenario.Step) bool {
		felt := elapsed >= step.At && elapsed <= step.Over()+l.scenario.Terms().HeartbeatTimeout.Duration()
		return felt && (step.Player == l.player || step.Player == "") && slices.ContainsFunc(step.Parts(false), slows)
	})
}

func (l *ledger) checkResume(event reconnect.Event) {
	switch event.Step {
	case reconnect.Attempted:
		i := slices.IndexFunc(l.tokens, func(t reconnect.Token) bool { return t.Fingerprint == event.Token.Fingerprint })
		switch {
		case i < l.spent || event.At.Truncate(time.Millisecond).After(l.tokens[i].ExpiresAt):
			l.forbidden = event.Session
		default:
			l.owed, l.maybeSpent = event.Session, i < l.sure
		}
	case reconnect.Accepted:
		if event.Session == l.forbidden {
			l.fail(ResumeJudged, event, "was accepted with a token that is forged, spent or expired")
		}
		l.owed, l.tokens = "", append(l.tokens, event.Token)
	case reconnect.Refused:
		if event.Session == l.owed && (!l.maybeSpent || event.Reason != reconnect.TokenUsed) {
			l.fail(ResumeJudged, event, "had a good token, and was refused as "+string(event.Reason))
		}
		l.owed = ""
	case reconnect.Joined:
		if event.Session == l.owed {
			l.fail(ResumeJudged, event, "had a good token, and was treated as a new player")
		}
		l.tokens = []reconnect.Token{event.Token}
	case reconnect.TokenIssued:
		l.sure, l.tokens = len(l.tokens), append(l.tokens, event.Token)
	case reconnect.Synced:
		l.spent, l.sure = len(l.tokens)-1, len(l.tokens)-1
	case reconnect.Released:
		l.tokens, l.spent, l.sure = nil, 0, 0
	}
}

func (l *ledger) checkGrace(event reconnect.Event) {
	held := !l.graceEndsAt.IsZero()
	switch event.Step {
	case reconnect.Held:
		if len(l.open) > 0 {
			l.fail(GraceKept, event, "began a grace period while "+l.open[0]+" was open")
		}
		l.graceEndsAt = event.At.Add(l.scenario.Terms().Grace.Duration())
	case reconnect.Accepted:
		if held && event.At.After(l.graceEndsAt) {
			l.fail(GraceKept, event, "was accepted after the grace period")
		}
		l.graceEndsAt = time.Time{}
	case reconnect.Released:
		if event.Reason == reconnect.GraceExpired && (!held || event.At.Before(l.graceEndsAt)) {
			l.fail(GraceKept, event, "lost its slot with no grace period run out")
		}
		if held && event.At.Sub(l.graceEndsAt) > arena.TickLength {
			l.fail(GraceKept, event, "kept its slot over a tick past the grace period")
		}
		l.graceEndsAt = time.Time{}
	}
}

func (l *ledger) checkState(event reconnect.Event) {
	switch event.Step {
	case reconnect.Dropped:
		if event.Tick != nil {
			l.clientTick = *event.Tick
		}
	case reconnect.Held:
		if *event.Tick < l.clientTick {
			l.fail(StateKept, event, "was held with a state older than its client's")
		}
		l.expected = event.State
	case reconnect.Changed:
		patch, err := jsonpatch.DecodePatch(event.Patch)
		if err == nil {
			l.expected, err = patch.Apply(l.expected)
		}
		if err != nil {
			l.fail(StateKept, event, "had a change that does not apply: "+err.Error())
		}
	case reconnect.Restored:
		if l.expected != nil && !jsonpatch.Equal(l.expected, event.State) {
			l.fail(StateKept, event, "was restored to "+string(event.State)+", not "+string(l.expected))
		}
		l.expected = nil
	}
}
