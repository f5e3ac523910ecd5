package index

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/rejoin-console/rejoin/backend/search"
)

// A value is named only if it covers much of the issue, well beyond its share
// of all drops, and by more than chance would give among the many values tried.
const (
	leastDrops  = 5
	leastShare  = 0.3
	leastExcess = 0.15
	leastZScore = 3

	maxConcentrations = 3
	maxBaseValues     = 2000
)

// Concentration is an attribute value that an issue has more of than its source does.
type Concentration struct {
	Attribute string  `json:"attribute"`
	Value     string  `json:"value"`
	Share     float64 `json:"share" doc:"Of the issue's drops, from 0 to 1."`
	BaseShare float64 `json:"base_share" doc:"Of all the source's drops."`
	Summary   string  `json:"summary"`
	Query     string  `json:"query" doc:"The search term that selects the value."`
}

// baseRate is how often a source's drops have each of its commonest attribute values.
type baseRate struct {
	drops   int
	values  []baseValue
	places  []uint16 // by termID, as far as needed: 1 + its place in values, or 0
	changes int      // the index's, when it was measured
}

type baseValue struct {
	term
	drops uint32
}

// baseRateOf measures a source again once the index has changed by a thousandth
// of its drops, which is less than a whole percentage can show.
func (x *Index) baseRateOf(source termID) *baseRate {
	x.basesMu.Lock()
	defer x.basesMu.Unlock()
	if base := x.bases[source]; base != nil && 1000*(x.changes-base.changes) < base.drops {
		return base
	}
	base := &baseRate{changes: x.changes}
	isDrop := func(e entry) bool { return x.outlineOf(e).source() == source && x.captureOf(e) == 0 }
	ofOutlines, ofAttributes := x.countTerms(allOf(isDrop))
	base.drops = int(ofOutlines.byID[source])
	base.keepCommonest(ofAttributes)
	x.bases[source] = base
	return base
}

// keepCommonest counts as one the terms that differ only in letter case, as a search
// does, and spells each as most drops do.
func (b *baseRate) keepCommonest(attributes termCounts) {
	commonest := newTopN(maxBaseValues, func(a, b baseValue) int { return cmp.Compare(b.drops, a.drops) })
	for id, drops := range attributes.byID {
		if drops > 1 {
			commonest.offer(baseValue{attributes.terms.at(termID(id)), drops})
		}
	}
	folded := func(t term) term { return term{strings.ToLower(t.field), strings.ToLower(t.value)} }
	places, fields := map[term]uint16{}, map[string]bool{}
	for _, v := range commonest.sorted() {
		if key := folded(v.term); places[key] == 0 {
			b.values = append(b.values, baseValue{term: v.term})
			places[key], fields[key.field] = uint16(len(b.values)), true
		}
	}
	candidates := attributes.terms.where(termTest{field: func(field string) bool { return fields[strings.ToLower(field)] }})
	for id, drops := range attributes.byID {
		if drops == 0 || !candidates.has(id) {
			continue
		}
		if place := places[folded(attributes.terms.at(termID(id)))]; place != 0 {
			b.places = append(b.places, make([]uint16, id+1-len(b.places))...)
			b.places[id] = place
			b.values[place-1].drops += drops
		}
	}
}

// concentrations compares an issue's count of each value with the base rate.
func (b *baseRate) concentrations(counts []uint32, drops int) []Concentration {
	found := []Concentration{}
	for place, v := range b.values {
		share, base := float64(counts[place])/float64(drops), float64(v.drops)/float64(b.drops)
		standardError := math.Sqrt(base * (1 - base) / float64(drops))
		if counts[place] < leastDrops || share < leastShare || share-base < max(leastExcess, leastZScore*standardError) {
			continue
		}
		found = append(found, Concentration{
			Attribute: v.field[len(search.AttributePrefix):], Value: v.value, Share: share, BaseShare: base,
			Query:   search.Term(v.field, v.value),
			Summary: fmt.Sprintf("%.0f%% %s, against %.0f%% of all drops", 100*share, v.label(), 100*base),
		})
	}
	slices.SortFunc(found, func(a, b Concentration) int {
		return cmp.Or(cmp.Compare(b.Share-b.BaseShare, a.Share-a.BaseShare), cmp.Compare(a.Query, b.Query))
	})
	return found
}

// strongest leaves out the attributes that the search itself chose reports by.
func strongest(found []Concentration, q search.Query) []Concentration {
	found = slices.DeleteFunc(found, func(c Concentration) bool { return q.Mentions(search.AttributePrefix + c.Attribute) })
	return found[:min(len(found), maxConcentrations)]
}

// label adds an attribute's name to a value that says nothing alone: "android", but "build 1.4.2".
func (t term) label() string {
	if _, notBool := strconv.ParseBool(t.value); notBool != nil && unicode.IsLetter([]rune(t.value)[0]) {
		return t.value
	}
	return t.field[len(search.AttributePrefix):] + " " + t.value
}
