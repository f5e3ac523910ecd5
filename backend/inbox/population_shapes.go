package inbox

import (
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// shapes makes one drop, all but its figures, for each set of terms that tuning
// can tell apart. A set is known by the sum of a random weight for each term.
type shapes struct {
	terms    *dictionary
	lens     *tune.Lens
	visible  bitset   // the terms of the fields that matter
	weights  []uint64 // by termID; zero until the term is met
	weightOf map[fact]uint64
	bySum    map[uint64]int32
	drops    []tune.Drop
	cohorts  []reconnect.Attributes // one for each drop
}

// fact is a term as tuning sees it. It is zero for a term that tuning ignores.
type fact struct {
	field string
	value any
}

// ignored weighs a term that changes no sum, yet is not zero.
const ignored = 1

func newShapes(x *index, lens *tune.Lens) *shapes {
	visible := x.terms.where(termTest{field: func(field string) bool {
		name, isAttribute := strings.CutPrefix(field, search.AttributePrefix)
		return isAttribute && lens.Sees(name) || describesDrop(field)
	}})
	return &shapes{
		terms: x.terms, lens: lens, visible: visible, weights: make([]uint64, 64*len(visible)),
		weightOf: map[fact]uint64{{}: ignored}, bySum: map[uint64]int32{},
	}
}

func (s *shapes) of(terms []termID) int32 {
	var sum uint64
	for _, id := range terms {
		if !s.visible.has(int(id)) {
			continue
		}
		if s.weights[id] == 0 {
			s.weigh(id)
		}
		sum += s.weights[id] - ignored
	}
	shape, known := s.bySum[sum]
	if !known {
		shape = int32(len(s.drops))
		s.bySum[sum] = shape
		s.add(terms)
	}
	return shape
}

func (s *shapes) weigh(id termID) {
	seen := s.factOf(s.terms.at(id))
	if s.weightOf[seen] == 0 {
		s.weightOf[seen] = rand.Uint64()
	}
	s.weights[id] = s.weightOf[seen]
}

func (s *shapes) factOf(t term) fact {
	if name, ok := strings.CutPrefix(t.field, search.AttributePrefix); ok {
		if value := s.lens.See(name, t.value); value != nil {
			return fact{t.field, value}
		}
	} else if describesDrop(t.field) {
		return fact{t.field, t.value}
	}
	return fact{}
}

func describesDrop(field string) bool {
	return slices.Contains([]string{search.Kind, search.Outcome, search.Reason, search.Cause, search.Finding, search.Class}, field)
}

func (s *shapes) add(terms []termID) {
	drop, cohort := tune.Drop{Cohort: len(s.cohorts)}, reconnect.Attributes{}
	for _, id := range terms {
		switch t := s.terms.at(id); t.field {
		case search.Kind:
			drop.Filed = t.value == string(reconnect.Filed)
		case search.Outcome:
			drop.Outcome = reconnect.Outcome(t.value)
		case search.Reason:
			drop.Reason = reconnect.Reason(t.value)
		case search.Cause:
			drop.Cause = reconnect.Reason(t.value)
		case search.Finding:
			drop.Note(reconnect.FindingName(t.value), "")
		case search.Class:
			drop.Note("", reconnect.Class(t.value))
		default:
			if seen := s.factOf(t); seen.value != nil {
				cohort[strings.TrimPrefix(t.field, search.AttributePrefix)] = seen.value
			}
		}
	}
	s.drops, s.cohorts = append(s.drops, drop), append(s.cohorts, cohort)
}
