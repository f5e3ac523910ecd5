package lab

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/arena"
	"github.com/rejoin-console/rejoin/sim/scenario"
	"github.com/rejoin-console/rejoin/sim/session"
)

// searchBudget bounds a search in virtual time, so that it ends the same way on
// every machine.
const searchBudget = 12 * time.Hour

// Reproduction is the result of trying a report on the model server.
type Reproduction struct {
	Reproduced bool           `json:"reproduced"`
	Verdict    string         `json:"verdict"`
	Servers    []ServerResult `json:"trials" doc:"The same faults on the correct server, then with each planted bug that the report does not rule out."`

	Bugs    []session.Bug     `json:"bugs" doc:"Those planted in the scenario."`
	YAML    string            `json:"yaml" doc:"The scenario that reproduces it, or the nearest miss. It expects the right behaviour."`
	Guessed []Guess           `json:"guessed" doc:"The scenario's values that the report does not show."`
	Replay  *reconnect.Report `json:"replay,omitempty" doc:"The scenario's report that answers to the original; absent if the faults caused no drop."`
}

// ServerResult is what one server made of the derived faults.
type ServerResult struct {
	Bugs     []session.Bug           `json:"bugs" doc:"Empty for the correct server."`
	Outcome  reconnect.Outcome       `json:"outcome"`
	Reason   reconnect.Reason        `json:"reason,omitempty"`
	Findings []reconnect.FindingName `json:"findings"`
	Same     bool                    `json:"same" doc:"It gives the findings of the original."`
}

// attempt is one run of the search.
type attempt struct {
	scenario scenario.Scenario
	reports  []reconnect.Report
	replay   *reconnect.Report
	distance distance
}

type search struct {
	original reconnect.Report
	suspects []session.Mistake
	spent    time.Duration
	best     *attempt
}

// Reproduce derives faults, timing and policy from a diagnosed report, and looks
// for the server, correct or with planted bugs, that gives the same findings.
func Reproduce(ctx context.Context, report reconnect.Report) (Reproduction, error) {
	// One player's replay cannot show a pattern across drops.
	report.Findings = slices.DeleteFunc(slices.Clone(report.Findings), func(f reconnect.Finding) bool {
		return f.Name == reconnect.FoundMassDrop || f.Name == reconnect.FoundFixedAgeCuts
	})
	d := derive(report)
	stagings := d.stagings()
	if len(report.Timeline) == 0 && report.Gap == nil || len(stagings) == 0 {
		return Reproduction{}, reconnect.Errorf(reconnect.ErrInvalid,
			"this report shows no drop to replay: it needs a timeline with one, or gap_ms")
	}
	s := &search{original: report, suspects: d.suspects()}
	servers := s.likelyServers()
	for _, staging := range stagings {
		if err := s.try(ctx, staging, servers); err != nil {
			return Reproduction{}, err
		}
	}
	// A bug may also show as something other than its usual finding.
	for _, staging := range []scenario.Scenario{stagings[0], s.best.scenario} {
		if err := s.try(ctx, staging, s.singleServers()); err != nil {
			return Reproduction{}, err
		}
	}
	// What a player misses while away is partly luck, so deal the nearest miss again.
	nearest, random := s.best.scenario, rand.New(rand.NewPCG(1, 1))
	if reconnect.HasClass(report.Findings, reconnect.ClassBug) {
		servers = servers[1:] // no luck makes the correct server show a bug
	}
	if !slices.ContainsFunc(servers, func(bugs []session.Bug) bool { return slices.Equal(bugs, nearest.Bugs) }) {
		servers = append(servers, nearest.Bugs)
	}
	for s.spent < searchBudget && s.unlucky() {
		if err := s.try(ctx, redealt(nearest, random), servers); err != nil {
			return Reproduction{}, err
		}
	}
	return s.conclude(ctx, d)
}

// try runs a staging on each server, unless the search is over.
func (s *search) try(ctx context.Context, staging scenario.Scenario, servers [][]session.Bug) error {
	for _, bugs := range servers {
		if s.best != nil && (s.best.distance == distance{} || s.spent >= searchBudget) {
			break
		}
		run, err := s.run(ctx, staging, bugs)
		if err != nil {
			return err
		}
		if s.best == nil || run.distance.less(s.best.distance) {
			s.best = run
		}
	}
	return nil
}

func (s *search) run(ctx context.Context, staging scenario.Scenario, bugs []session.Bug) (*attempt, error) {
	staging.Bugs = bugs
	result, err := scenario.Run(ctx, staging)
	if err != nil {
		return nil, err
	}
	s.spent += result.Duration
	run := &attempt{scenario: staging, reports: result.Reports, distance: between(s.original, nil)}
	for _, report := range result.Reports {
		report = withEvidenceOf(s.original, report)
		if d := between(s.original, &report); report.Player == Subject && (run.replay == nil || d.less(run.distance)) {
			run.replay, run.distance = &report, d
		}
	}
	return run, nil
}

func (s *search) conclude(ctx context.Context, d derivation) (Reproduction, error) {
	best := s.best
	found := Reproduction{Reproduced: best.distance.same() && !blank(s.original), Bugs: best.scenario.Bugs, Replay: best.replay}
	asCase, err := AsCase(ctx, best.scenario, best.reports)
	if err != nil {
		return Reproduction{}, err
	}
	found.Guessed = d.guesses(asCase)
	found.YAML = markedYAML(asCase, found.Guessed)
	servers := s.singleServers()
	if len(best.scenario.Bugs) > 1 {
		servers = append(servers, best.scenario.Bugs)
	}
	for _, bugs := range servers {
		run, err := s.run(ctx, best.scenario, bugs)
		if err != nil {
			return Reproduction{}, err
		}
		found.Servers = append(found.Servers, run.result())
	}
	found.Verdict = verdict(s.original, best, found.Servers)
	return found, nil
}

func (a *attempt) result() ServerResult {
	result := ServerResult{Bugs: a.scenario.Bugs, Outcome: reconnect.OutcomeNoDrop, Findings: namesOf(a.replay), Same: a.distance.same()}
	if a.replay != nil {
		result.Outcome, result.Reason = a.replay.Outcome, a.replay.Reason
	}
	return result
}

// singleServers lists the correct server, then one for each suspect.
func (s *search) singleServers() [][]session.Bug {
	servers := [][]session.Bug{{}}
	for _, mistake := range s.suspects {
		servers = append(servers, []session.Bug{mistake.Bug})
	}
	return servers
}

// likelyServers lists the correct server, then each mix of the suspects that the
// report's findings point at, the smallest first.
func (s *search) likelyServers() [][]session.Bug {
	mixes := [][]session.Bug{{}}
	for _, mistake := range s.suspects {
		if has(&s.original, mistake.FoundAs) {
			for _, mix := range mixes {
				mixes = append(mixes, append(slices.Clone(mix), mistake.Bug))
			}
		}
	}
	slices.SortStableFunc(mixes, func(a, b []session.Bug) int { return len(a) - len(b) })
	return mixes
}

// unlucky reports whether the nearest miss is wrong about the game's state, which
// another match may mend.
func (s *search) unlucky() bool {
	return slices.ContainsFunc([]reconnect.FindingName{
		reconnect.FoundStaleRestore, reconnect.FoundStateMismatch, reconnect.FoundStateChanged, reconnect.FoundHarmedWhileAway,
	}, func(name reconnect.FindingName) bool {
		return causeOf(&s.original, name) != causeOf(s.best.replay, name)
	})
}

// redealt is the same faults in another match, a little later. Half the time the
// first comes just before a reward, which is then sure to be missed.
func redealt(s scenario.Scenario, random *rand.Rand) scenario.Scenario {
	s.Seed = 1 + random.Uint64N(1_000_000)
	delay := time.Duration(random.Int64N(int64(arena.RewardInterval))).Truncate(arena.TickLength)
	if random.IntN(2) == 0 {
		delay = arena.RewardInterval - (s.Steps[0].At+arena.TickLength/2)%arena.RewardInterval
	}
	s.Steps = slices.Clone(s.Steps)
	for i := range s.Steps {
		s.Steps[i].At += delay
	}
	if s.MatchLength > 0 {
		s.MatchLength += delay
	}
	return s
}

// withEvidenceOf hides from a replay what the original did not have. A report
// that knows no expected state can only say that the state changed, and one that
// stops during a wrong hold cannot show the release that follows.
func withEvidenceOf(original, replay reconnect.Report) reconnect.Report {
	if has(&original, reconnect.FoundHeldWhileConnected) && !has(&original, reconnect.FoundSlotReleasedEarly) {
		replay.Timeline = slices.DeleteFunc(slices.Clone(replay.Timeline), func(e reconnect.Event) bool {
			return e.Reason == reconnect.GraceExpired
		})
		replay = diagnose.Diagnose(replay)
	}
	if !has(&original, reconnect.FoundStateChanged) {
		return replay
	}
	replay.ChangesComplete = false
	replay.Timeline = slices.Clone(replay.Timeline)
	for i := range replay.Timeline {
		replay.Timeline[i].LiveState = nil
	}
	replay.Timeline = slices.DeleteFunc(replay.Timeline, func(e reconnect.Event) bool { return e.Step == reconnect.Changed })
	return diagnose.Diagnose(replay)
}
