package index

import (
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/search"
)

// filter is a query compiled against an index.
type filter struct {
	tests   []func(entry) bool // that an entry must pass
	periods []search.Clause    // some of those tests, which can rule out a whole page
}

func allOf(tests ...func(entry) bool) filter { return filter{tests: tests} }

func (f filter) mayMatchOn(p *page) bool {
	return !slices.ContainsFunc(f.periods, func(c search.Clause) bool {
		return !c.Overlaps(float64(p.earliest), float64(p.latest))
	})
}

func (f filter) passes(e entry) bool {
	for _, test := range f.tests {
		if !test(e) {
			return false
		}
	}
	return true
}

// compile judges each distinct term once, so that a report costs only a look-up.
func (s Selection) compile(c search.Clause) (func(entry) bool, error) {
	x := s.x
	anyValue := slices.ContainsFunc(c.Values, search.Value.IsAny)
	switch {
	case c.Field.Type == search.TimeField:
		return func(e entry) bool { return c.Covers(float64(e.at)) }, nil
	case c.Field.Type == search.DurationField:
		figure := figureNamed[c.Field.Name]
		return func(e entry) bool {
			ms := e.figures[figure]
			return ms != unknownFigure && c.Covers(float64(ms))
		}, nil
	case c.Field.Name == search.Player:
		return withPlayerIn(x.playersMatching(c.Values...)), nil
	case c.Field.Type == search.IDField:
		keys, err := s.reportKeys(c)
		return withKeyIn(keys), err
	case c.Field.Type == search.TextField && !anyValue:
		// People paste a player's or a report's ID with no field name.
		var texts []string
		for _, v := range c.Values {
			texts = append(texts, v.Text)
		}
		keys, err := s.reportKeys(c)
		named, ofPlayer := withKeyIn(keys), withPlayerIn(x.players.setOf(search.Player, slices.Values(texts)))
		return func(e entry) bool { return named(e) || ofPlayer(e) }, err
	case c.Field.Type == search.StatusField:
		issues, err := s.issuesDescribedBy(c)
		return x.outlines.withAny(issues), err
	case search.IsAttribute(c.Field.Name):
		return s.withAttribute(c)
	default:
		return x.outlines.withAny(x.outlines.terms.matching(c)), nil
	}
}

func withKeyIn(keys bitset) func(entry) bool {
	return func(e entry) bool { return keys.has(int(e.key)) }
}

func withPlayerIn(players bitset) func(entry) bool {
	return func(e entry) bool { return e.player != 0 && players.has(int(e.player-1)) }
}

func (x *Index) playersMatching(values ...search.Value) bitset {
	return x.players.where(termTest{is(search.Player), func(name string) bool {
		return slices.ContainsFunc(values, func(v search.Value) bool {
			return name == v.Text || v.Prefix && strings.HasPrefix(name, v.Text)
		})
	}})
}

func (d *dictionary) matching(c search.Clause) bitset {
	return d.where(termTest{isFold(c.Field.Name), c.MatchesValue})
}

func isFold(text string) func(string) bool {
	return func(other string) bool { return strings.EqualFold(other, text) }
}

func (s Selection) reportKeys(c search.Clause) (set bitset, err error) {
	for _, v := range c.Values {
		keys, err := s.lookup.ReportKeys(c.Field, v)
		if err != nil {
			return nil, err
		}
		for _, key := range keys {
			set.add(int(key))
		}
	}
	return set, nil
}

func (s Selection) withAttribute(c search.Clause) (func(entry) bool, error) {
	var onDisk bitset
	err := s.eachOnDisk(func(key int64, attribute term) {
		if strings.EqualFold(attribute.field, c.Field.Name) && c.MatchesValue(attribute.value) {
			onDisk.add(int(key))
		}
	})
	inMemory := s.x.attributes.matching(c)
	return func(e entry) bool { return inMemory.hasAny(e.attributes) || onDisk.has(int(e.key)) }, err
}

// issuesDescribedBy is the set of issues that a clause describes, its negation aside.
func (s Selection) issuesDescribedBy(c search.Clause) (bitset, error) {
	terms := s.x.outlines.terms
	if c.Field.Name == search.Issue {
		return terms.matching(c), nil
	}
	choices := slices.Clone(c.Field.Choices)
	if c.Field.Name == search.Assignee {
		var err error
		if choices, err = s.lookup.Assignees(); err != nil {
			return nil, err
		}
	}
	wanted := slices.DeleteFunc(choices, func(choice string) bool { return !c.MatchesText(choice) })
	ids, err := s.lookup.IssueIDs(c.Field, wanted)
	return terms.setOf(search.Issue, slices.Values(ids)), err
}
