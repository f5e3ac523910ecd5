package explore_test

import (
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/lab/explore"
	"github.com/rejoin-console/rejoin/sim/scenario"
)

var omissionRuns = flag.Uint64("omission-runs", 300, "how many correct runs to leave evidence out of")

// erasers leave one field out of an event, as a sender that does not report it would.
var erasers = map[string]func(*reconnect.Event){
	"reason":      func(e *reconnect.Event) { e.Reason = "" },
	"token":       func(e *reconnect.Event) { e.Token = reconnect.Token{} },
	"token times": func(e *reconnect.Event) { e.Token = reconnect.Token{Fingerprint: e.Token.Fingerprint} },
	"active":      func(e *reconnect.Event) { e.Active = nil },
	"slot":        func(e *reconnect.Event) { e.Slot = "" },
	"grace_ms":    func(e *reconnect.Event) { e.Grace = 0 },
	"seq":         func(e *reconnect.Event) { e.Seq = nil },
	"count":       func(e *reconnect.Event) { e.Count = nil },
	"tick":        func(e *reconnect.Event) { e.Tick = nil },
	"state":       func(e *reconnect.Event) { e.State = nil },
	"live_state":  func(e *reconnect.Event) { e.LiveState = nil },
	"patch":       func(e *reconnect.Event) { e.Patch = nil },
	"harmful":     func(e *reconnect.Event) { e.Harmful = false },
	"by":          func(e *reconnect.Event) { e.By = "" },
	"fault":       func(e *reconnect.Event) { e.Fault = "" },
	"match":       func(e *reconnect.Event) { e.Match = "" },
	"session":     func(e *reconnect.Event) { e.Session = "" },
}

// omission is what a sender leaves out: steps and fields by name, the policy, and the end of its stream.
type omission struct {
	names []string
	share float64 // of the events that arrive
}

func randomOmission(random *rand.Rand) omission {
	names := append(slices.Sorted(maps.Keys(erasers)), "policy")
	for _, step := range reconnect.Steps {
		names = append(names, string(step))
	}
	odds := []float64{0.03, 0.1, 0.3, 0.6}[random.IntN(4)]
	o := omission{names: slices.DeleteFunc(names, func(string) bool { return random.Float64() > odds }), share: 1}
	if random.IntN(3) == 0 {
		o.share = random.Float64()
	}
	return o
}

func (o omission) omits(name string) bool { return slices.Contains(o.names, name) }

func (o omission) reports(terms reconnect.Terms, events []reconnect.Event) []reconnect.Report {
	var sent []reconnect.Event
	for i, event := range events[:int(o.share*float64(len(events)))] {
		if o.omits("session") {
			event.At = event.At.Add(time.Duration(i)) // the virtual clock gives many steps one instant, which only IDs can order
		}
		for _, name := range o.names {
			if erase := erasers[name]; erase != nil {
				erase(&event)
			}
		}
		if !o.omits(string(event.Step)) {
			sent = append(sent, event)
		}
	}
	if o.omits("policy") {
		terms = reconnect.Terms{}
	}
	source := watch.Source{Name: "game", ChangesComplete: !o.omits("changed") && !o.omits("patch"), Terms: watch.Always(terms)}
	return source.Reports(sent)
}

// overclaim says what the reports of a run claim with the omission that they do not claim without it.
func (o omission) overclaim(s scenario.Scenario, whole scenario.Result) (claim string, in reconnect.Report) {
	for _, report := range o.reports(s.Terms(), whole.Events) {
		own := slices.DeleteFunc(slices.Clone(whole.Reports), func(r reconnect.Report) bool { return r.Player != report.Player })
		for _, finding := range report.Findings {
			promise := diagnose.PromiseOf(finding.Name)
			breaksMore := promise != "" && !scenario.AnyIs(own, promise, reconnect.Broken)
			if (finding.Class == reconnect.ClassBug || breaksMore) && !o.leavesTrue(finding.Name, s) {
				return string(finding.Name), report
			}
		}
	}
	return "", in
}

// leavesTrue reports whether what is left of a correct run can be, step for step, the definition of a finding.
func (o omission) leavesTrue(name reconnect.FindingName, s scenario.Scenario) bool {
	switch name {
	case reconnect.FoundRestoreUnfinished: // two restores did fail, and only the tag says that a tester cut them
		return o.omits("fault")
	case reconnect.FoundLiveSessionKilled: // a link was cut at the very instant of a takeover
		return o.omits("fault") && o.omits("dropped")
	case reconnect.FoundTakeoverLoop: // four sessions were replaced, and only the drops say that they were dead
		return o.omits("dropped")
	case reconnect.FoundLateDetection: // the client was slow, and only the hold says that the server was not
		return o.omits("held")
	case reconnect.FoundTokenTooShort: // a token had expired, and what is missing only made that moot
		return true
	case reconnect.FoundTokenBurned: // a spent token was refused, and little says that another client brought it
		return slices.ContainsFunc(s.Steps, func(step scenario.Step) bool {
			return step.Kind == fault.StaleToken || step.Kind == fault.SecondDevice
		})
	default:
		return false
	}
}

func TestLeavingEvidenceOutOfACorrectRunBreaksNothing(t *testing.T) {
	const omissionsOfARun = 10
	seen := map[string]bool{}
	for seed := range *omissionRuns {
		s, random := explore.Generate(seed, explore.Space{}), rand.New(rand.NewPCG(seed, 3))
		whole, err := scenario.Run(t.Context(), s)
		require.NoError(t, err)
		for range omissionsOfARun {
			o := randomOmission(random)
			claim, _ := o.overclaim(s, whole)
			if claim == "" {
				continue
			}
			o = o.shrunk(func(o omission) bool { other, _ := o.overclaim(s, whole); return other == claim })
			if title := fmt.Sprint(claim, " without ", o.names); !seen[title] {
				seen[title] = true
				t.Errorf("seed %d: %s\n%s", seed, title, o.example(t, s, claim))
			}
		}
	}
}

func (o omission) shrunk(stillFails func(omission) bool) omission {
	if whole := (omission{o.names, 1}); stillFails(whole) {
		o = whole
	}
	for i := range slices.Backward(o.names) {
		if less := (omission{slices.Delete(slices.Clone(o.names), i, i+1), o.share}); stillFails(less) {
			o = less
		}
	}
	return o
}

// example tells the simplest scenario that makes the claim, and its report.
func (o omission) example(t *testing.T, s scenario.Scenario, claim string) string {
	t.Helper()
	try := func(s scenario.Scenario) (string, reconnect.Report) {
		whole, err := scenario.Run(t.Context(), s)
		require.NoError(t, err)
		return o.overclaim(s, whole)
	}
	s, err := explore.Shrink(s, func(s scenario.Scenario) (bool, error) { other, _ := try(s); return other == claim, nil })
	require.NoError(t, err)
	_, report := try(s)
	lines := []string{fmt.Sprintf("%swith the first %.0f%% of its events:", s.YAML(), 100*o.share)}
	for _, e := range report.Timeline {
		lines = append(lines, fmt.Sprint(e.At.Sub(scenario.Epoch()), " ", e.Step, " ", e.Session, " ", e.Reason))
	}
	for _, finding := range report.Findings {
		lines = append(lines, finding.Summary)
	}
	return strings.Join(lines, "\n")
}
