package scenario

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/goccy/go-yaml"
	"github.com/goccy/go-yaml/ast"
	"github.com/goccy/go-yaml/lexer"
	"github.com/goccy/go-yaml/parser"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/sim/fault"
	"github.com/rejoin-console/rejoin/sim/session"
)

// MaxFileSize is the most YAML that Parse takes, in bytes.
const MaxFileSize = 128 << 10

// Parse reads a scenario from YAML. An error gives the line, and for a wrong
// word the valid ones.
func Parse(source []byte) (Scenario, error) {
	if len(source) > MaxFileSize {
		return Scenario{}, reconnect.Errorf(reconnect.ErrTooLarge, "a scenario is at most %d KiB of YAML", MaxFileSize>>10)
	}
	tokens := lexer.Tokenize(strings.TrimPrefix(string(source), "\ufeff"))
	if err := checkNesting(tokens); err != nil {
		return Scenario{}, err
	}
	file, err := parser.Parse(tokens, 0)
	if syntax, ok := errors.AsType[yaml.Error](err); ok {
		return Scenario{}, invalid("line %d: %s", syntax.GetToken().Position.Line, syntax.GetMessage())
	}
	if err != nil {
		return Scenario{}, invalid("%w", err)
	}
	// The parser makes a document of a %YAML line, and of a closing --- too.
	docs := slices.DeleteFunc(file.Docs, func(doc *ast.DocumentNode) bool {
		return doc.Body == nil || doc.Body.Type() == ast.DirectiveType
	})
	switch {
	case len(docs) > 1:
		return Scenario{}, invalid("a file holds one scenario, not %d", len(docs))
	case len(docs) == 0:
		return Scenario{}, Scenario{}.checkStepCount()
	}
	r := &reader{}
	s := r.scenario(docs[0].Body)
	if r.err != nil {
		return Scenario{}, r.err
	}
	return s, nil
}

func (r *reader) scenario(root ast.Node) Scenario {
	var s Scenario
	// These depend on fields that may come later in the file.
	var checks []func()
	later := func(node ast.Node, check func() error) { checks = append(checks, func() { r.fail(node, check()) }) }

	r.fields(root, fields{
		"name":        func(n ast.Node) { s.Name = r.text(n) },
		"description": func(n ast.Node) { s.Description = r.text(n) },
		"seed":        func(n ast.Node) { s.Seed = r.seed(n) },
		"policy":      func(n ast.Node) { s.Policy = r.policy(n) },
		"match_length": func(n ast.Node) {
			s.MatchLength = r.aboveZero(n, "match_length")
			r.fail(n, s.checkLength())
		},
		"token_age": func(n ast.Node) {
			s.TokenAge = r.duration(n)
			r.fail(n, s.checkTokenAge())
		},
		"bugs": func(n ast.Node) {
			r.list(n, func(n ast.Node) { s.Bugs = append(s.Bugs, word(r, n, "bug", session.Bugs())) })
		},
		"players": func(n ast.Node) {
			r.list(n, func(n ast.Node) { s.Players = append(s.Players, r.text(n)) })
			r.fail(n, s.checkCast())
		},
		"steps": func(n ast.Node) {
			r.list(n, func(n ast.Node) {
				step := r.step(n)
				s.Steps = append(s.Steps, step)
				later(n, func() error { return s.checkStep(step) })
			})
		},
		"expect": func(n ast.Node) {
			r.pairs(n, func(key, value ast.Node) {
				if s.Expect == nil {
					s.Expect = map[string]Expectation{}
				}
				player := r.text(key)
				s.Expect[player] = r.expectation(value)
				later(key, func() error { return s.checkPlayer(player) })
			})
		},
	})
	for _, check := range checks {
		check()
	}
	r.fail(root, s.Validate())
	return s
}

func (r *reader) seed(node ast.Node) uint64 {
	seed, err := strconv.ParseUint(r.text(node), 10, 64)
	if err != nil {
		r.fail(node, invalid("a seed is a whole number from 0 up, not %q", r.text(node)))
	}
	return seed
}

func (r *reader) policy(node ast.Node) reconnect.Terms {
	var terms reconnect.Terms
	term := func(name string, into *reconnect.Millis) func(ast.Node) {
		return func(n ast.Node) {
			*into = max(reconnect.MillisOf(r.aboveZero(n, name)), 1)
			if terms != terms.Clamped() {
				r.fail(n, invalid("%s is from 100ms to 720h, not %s", name, r.text(n)))
			}
		}
	}
	r.fields(node, fields{
		"grace": func(n ast.Node) {
			if terms.Grace = reconnect.Forever; !reconnect.MeansForever(r.text(n)) {
				term("grace", &terms.Grace)(n)
			}
		},
		"token_lifetime":    term("token_lifetime", &terms.TokenLifetime),
		"token_renew":       term("token_renew", &terms.TokenRenew),
		"heartbeat_timeout": term("heartbeat_timeout", &terms.HeartbeatTimeout),
		"while_away": func(n ast.Node) {
			terms.WhileAway = word(r, n, "while_away rule", []reconnect.WhileAway{reconnect.Shielded, reconnect.Vulnerable})
		},
	})
	return terms
}

func (r *reader) step(node ast.Node) Step {
	var step Step
	var lasting, delay ast.Node
	r.fields(node, fields{
		"at":        func(n ast.Node) { step.At = r.duration(n) },
		"player":    func(n ast.Node) { step.Player = r.text(n) },
		"fault":     func(n ast.Node) { step.Kind = word(r, n, "fault", fault.Kinds()) },
		"for":       func(n ast.Node) { step.For, lasting = r.duration(n), n },
		"delay":     func(n ast.Node) { step.Delay, delay = r.duration(n), n },
		"jitter":    func(n ast.Node) { step.Jitter = r.duration(n) },
		"percent":   func(n ast.Node) { step.Percent = r.count(n) },
		"kbps":      func(n ast.Node) { step.Kbps = r.count(n) },
		"direction": func(n ast.Node) { step.Direction = word(r, n, "direction", fault.Directions()) },
	})
	if step.Kind == "" {
		r.fail(node, invalid("a step needs a fault"))
	}
	// A zero is refused where the fault's default would silently take its place.
	if lasting != nil && step.WithDefaults().For > 0 {
		r.aboveZero(lasting, "for")
	}
	if delay != nil && step.WithDefaults().Delay > 0 {
		r.aboveZero(delay, "delay")
	}
	return step
}

func (r *reader) expectation(node ast.Node) Expectation {
	var expected Expectation
	r.fields(node, fields{
		"outcome": func(n ast.Node) { expected.Outcome = word(r, n, "outcome", reconnect.Outcomes) },
		"reason":  func(n ast.Node) { expected.Reason = word(r, n, "reason", reconnect.Reasons) },
		"kept": func(n ast.Node) {
			r.list(n, func(n ast.Node) { expected.Kept = append(expected.Kept, word(r, n, "promise", reconnect.AllPromises)) })
		},
		"findings": func(n ast.Node) {
			r.list(n, func(n ast.Node) {
				expected.Findings = append(expected.Findings, word(r, n, "finding", findingNames()))
			})
		},
	})
	return expected
}

func findingNames() []reconnect.FindingName {
	var names []reconnect.FindingName
	for _, rule := range diagnose.Rules() {
		names = append(names, rule.Name)
	}
	return names
}
