// Package lab puts scenarios to work: it turns a report into one that replays
// it, and sweeps one over a grid of gaps and policies.
package lab

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
	"github.com/rejoin-console/rejoin/sim/bot"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

// Subject plays the reported player in a derived scenario. The real name stays
// out, since scenarios are saved and shared.
const Subject = "ana"

const (
	prompt       = time.Second     // an end that noticed this soon saw the socket close
	earliestDrop = 2 * time.Second // by then the server has a save to fall back on
	usualDrop    = 5 * time.Second
	longestPlay  = 5 * time.Minute // before the drop; an older token is backdated
	latestStep   = 2 * time.Hour
	longestWait  = 15 * time.Minute // for a grace period, once the faults are over
	maxDerived   = 20               // steps
)

// slowing lists the faults that end a session only by chance, which a replay cannot count on.
var slowing = []fault.Kind{fault.Lag, fault.Loss, fault.Throttle, fault.WeakSignal}

// derivation is a diagnosed report being read for the faults behind it.
type derivation struct {
	*timeline.Drop
	dropAt    time.Duration // when the drop falls in the scenario
	backdated time.Duration // how old the token is when the scenario starts
}

// Stagings gives the scenarios that might replay a report, the most literal first.
// None has a bug planted. There are several because the evidence seldom says
// which end saw what.
func Stagings(report reconnect.Report) []scenario.Scenario { return derive(report).stagings() }

func derive(report reconnect.Report) derivation {
	d := derivation{Drop: timeline.ReadDrop(report), dropAt: usualDrop}
	switch {
	case report.TokenAge == nil:
	case report.TokenAge.Duration() <= longestPlay:
		// The first token is issued at 0 s, so this gives it its age.
		d.dropAt = max(report.TokenAge.Duration(), earliestDrop)
	default:
		// The longest lifetime must still be able to cover the match.
		d.backdated = min(report.TokenAge.Duration()-d.dropAt, scenario.OldestToken-scenario.LongestMatch)
	}
	return d
}

// ageAtDrop is how old the token is when the scenario's player drops.
func (d derivation) ageAtDrop() time.Duration { return d.backdated + d.dropAt }

func (d derivation) stagings() []scenario.Scenario {
	var stagings []scenario.Scenario
	for _, steps := range d.plots() {
		for _, terms := range d.policies() {
			stagings = append(stagings, d.stage(steps, terms))
		}
	}
	return stagings
}

// plots lists the sequences of faults that fit the evidence.
func (d derivation) plots() [][]scenario.Step {
	drops, others := d.drops(), d.interventions()

	plots := [][]scenario.Step{slices.Concat(drops, others)}
	if len(drops) > 0 {
		for _, kind := range []fault.Kind{
			drops[0].Kind, fault.Cut, fault.HalfOpen, fault.Blackhole, fault.LoseReply,
			fault.CutDuringRestore, fault.LateClose, fault.ExpiredToken, fault.Suspend,
		} {
			// That fault ignores the policy, so it stands in only for an age that the report lacks.
			if kind == fault.ExpiredToken && d.TokenAge != nil && drops[0].Kind != kind {
				continue
			}
			first := drops[0]
			first.Kind = kind
			plots = append(plots, slices.Concat([]scenario.Step{first}, drops[1:], others), append([]scenario.Step{first}, others...))
		}
	}
	// When the drop was only the client's view of these, or theirs of a drop.
	plots = append(plots, others, drops)
	if has(&d.Report, reconnect.FoundServerFailure) {
		plots = append(plots, []scenario.Step{d.step(d.At, fault.Crash, d.gap())})
	}

	var distinct [][]scenario.Step
	for _, steps := range plots {
		if len(steps) > 0 && !slices.ContainsFunc(distinct, func(seen []scenario.Step) bool { return slices.Equal(seen, steps) }) {
			distinct = append(distinct, steps)
		}
	}
	return distinct
}

// drops has a step for each time the player lost the link.
func (d derivation) drops() []scenario.Step {
	var steps []scenario.Step
	for _, s := range d.Sessions {
		loss := s.Loss()
		serversDoing := slices.Contains(d.Unfinished, s) || s.KilledWithPrevious() || s.ReleasedWhileOpen()
		if loss == nil || s.Refused != nil || loss.Reason.GoodCause() || serversDoing {
			continue
		}
		back, away := d.returnTo(s), d.gap()
		if measured := d.Away(back); back.First != nil && measured != nil {
			away = measured.Duration()
		}
		steps = append(steps, d.step(timeline.Earliest(loss, back.Arrival()).Time(), d.kindOfDrop(s, back.Arrival()), away))
	}
	if len(steps) == 0 && d.Outcome != reconnect.OutcomeNoDrop {
		return []scenario.Step{d.step(d.At, d.kindOfSummary(), d.gap())}
	}
	return steps[:min(len(steps), maxDerived)]
}

// returnTo is the first return that came for a session's slot. It is blank if there was none.
func (d derivation) returnTo(s *timeline.Session) *timeline.Session {
	for _, back := range d.Returns {
		if d.From(back) == s {
			return back
		}
	}
	return &timeline.Session{}
}

// kindOfDrop tells the faults apart by who noticed, and how soon.
func (d derivation) kindOfDrop(s *timeline.Session, back *timeline.Entry) fault.Kind {
	named := fault.Kind(s.Loss().Fault)
	switch {
	case s.Resume() && s.Synced == nil && s.Previous != nil && named != "":
		return fault.Cut // the second half of a fault that the first drop names
	case named.Lasts() && !slices.Contains(slowing, named) && slices.Contains(fault.SimulatedKinds(), named):
		return named
	case s.Dropped != nil && d.Asleep(s.Dropped.At, s.Dropped.At.Add(2*prompt)) > prompt:
		return fault.Suspend
	case s.Ended.Why() == reconnect.ConnectionLost && !back.Before(s.Ended) && !timeline.Over(s.Dropped, s.Ended, prompt):
		return fault.Cut
	case timeline.Over(s.Dropped, s.Detected, prompt):
		return fault.Blackhole
	case s.Ended == nil && s.Listed == nil:
		return fault.Cut // only the client's side is known
	default:
		return fault.HalfOpen
	}
}

func (d derivation) kindOfSummary() fault.Kind {
	if d.Noticed != nil && d.Noticed.Duration() > prompt {
		return fault.HalfOpen
	}
	return fault.Cut
}

// interventions has a step for what the server or another client did.
func (d derivation) interventions() []scenario.Step {
	var steps []scenario.Step
	add := func(at time.Time, kind fault.Kind) {
		if !slices.ContainsFunc(steps, func(s scenario.Step) bool { return s.Kind == kind }) {
			steps = append(steps, d.step(at, kind, d.gap()))
		}
	}
	if d.Loop != nil {
		add(d.Loop[0].Arrival().Time(), fault.SecondDevice)
	}
	for _, event := range append(slices.Clone(d.Timeline), reconnect.Event{At: d.At, Reason: d.Reason}) {
		switch named := fault.Kind(event.Fault); {
		case named == fault.SecondDevice || named == fault.StaleToken || named == fault.ForgedToken:
			add(event.At, named)
		case event.Reason == reconnect.BadSignature:
			add(event.At, fault.ForgedToken)
		case event.Reason != "" && d.Outcome == reconnect.OutcomeNoDrop: // the refusal was another client's
			add(event.At, fault.StaleToken)
		case event.Reason.Meaning() == reconnect.Kicked:
			add(event.At, fault.Kick)
		case event.Reason.ServerFailure():
			add(event.At, fault.Crash)
		}
	}
	return steps
}

// gap is how long the player stayed away.
func (d derivation) gap() time.Duration {
	switch {
	case d.Gap != nil:
		return min(max(d.Gap.Duration(), 0), fault.LongestFor)
	case d.Outcome == reconnect.OutcomeNeverReturned || d.Outcome == reconnect.OutcomeEnded:
		// A bot gives up a minute after the grace period, if that is past its usual patience.
		grace := d.Policy.Or(d.shownTerms()).Grace.Duration()
		return min(max(bot.Patience, grace+time.Minute)+time.Minute, fault.LongestFor)
	default:
		return fault.DefaultFor
	}
}

func (d derivation) step(at time.Time, kind fault.Kind, lasting time.Duration) scenario.Step {
	step := scenario.Step{At: d.offset(at), Player: Subject, Fault: fault.Fault{Kind: kind}}
	if kind.Lasts() {
		step.For = min(max(lasting.Round(time.Millisecond), time.Millisecond), fault.LongestFor)
	}
	return step
}

// offset places a moment of the report in the scenario.
func (d derivation) offset(at time.Time) time.Duration {
	if at.IsZero() || d.At.IsZero() {
		return d.dropAt
	}
	return min(max(d.dropAt+at.Sub(d.At).Round(time.Millisecond), time.Second), latestStep)
}

func (d derivation) stage(steps []scenario.Step, terms reconnect.Terms) scenario.Scenario {
	s := scenario.Scenario{
		Name: "Replay of a drop", Seed: 1, Policy: terms, Players: []string{Subject, "ben"}, TokenAge: d.backdated, Steps: steps,
	}
	if d.ID != "" {
		s.Name = fmt.Sprintf("Replay of report %.40s", d.ID)
	}
	if len(d.Findings) > 0 {
		s.Name = diagnose.Title(d.Findings[0].Name) + ". " + s.Name
	}
	// Whether an arrow finds the player depends on how many archers there are.
	if has(&d.Report, reconnect.FoundHarmedWhileAway) {
		s.Players = append(s.Players, "cleo", "dev")
	} else if s.Policy.WhileAway == reconnect.Vulnerable {
		s.Players = s.Players[:1]
	}
	last := slices.MaxFunc(steps, func(a, b scenario.Step) int { return cmp.Compare(a.At, b.At) }).At
	ended := slices.IndexFunc(d.Timeline, func(e reconnect.Event) bool { return e.Reason.Meaning() == reconnect.MatchEnded })
	switch {
	case ended >= 0:
		s.MatchLength = max(d.offset(d.Timeline[ended].At.Add(-time.Millisecond)), last+time.Millisecond)
	case d.Reason.Meaning() == reconnect.MatchEnded:
		s.MatchLength = last + time.Millisecond
	case s.Terms().Grace.Duration() > longestWait:
		s.MatchLength = last + d.gap() + longestWait
	}
	return s
}
