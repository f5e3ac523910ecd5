package tune

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const maxGroups = 12

// Split is the what-if for each value of one attribute.
type Split struct {
	Attribute string  `json:"attribute"`
	Groups    []Group `json:"groups" doc:"The commonest values, largest first."`
	Other     Group   `json:"other" doc:"All rarer values together."`
	Missing   Group   `json:"missing" doc:"Drops that lack the attribute."`
	Unknown   Rate    `json:"unknown" doc:"Their share of all drops."`
}

// Group is the drops that share a value, or a range of numbers such as 100..200.
type Group struct {
	Value string `json:"value"`
	Comparison
	AlongGrace    *Trace `json:"along_grace,omitempty" doc:"Its part in each point of grace_curve."`
	AlongLifetime *Trace `json:"along_lifetime,omitempty" doc:"Its part in each point of lifetime_curve."`

	cohorts map[int]bool
}

// with takes in another group's drops.
func (g Group) with(other Group) Group {
	if g.cohorts == nil {
		g.cohorts = map[int]bool{}
	}
	maps.Copy(g.cohorts, other.cohorts)
	g.Comparison = g.plus(other.Comparison)
	return g
}

func (s *Split) rows() []*Group {
	rows := []*Group{&s.Other, &s.Missing}
	for i := range s.Groups {
		rows = append(rows, &s.Groups[i])
	}
	return rows
}

// splitOf folds the what-if of each cohort into groups.
func splitOf(attribute string, cohorts []reconnect.Attributes, byCohort []Comparison) *Split {
	spellings := spellingsOf(attribute, cohorts, byCohort)
	byValue, total := map[string]Group{}, 0
	for i, cohort := range cohorts {
		if byCohort[i].Now.Drops == 0 {
			continue
		}
		value := spellings[strings.ToLower(cohort.Text(attribute))]
		if number, ok := cohort[attribute].(float64); ok && len(spellings) > maxGroups {
			_, value = rangeOf(number)
		}
		byValue[value] = byValue[value].with(Group{Comparison: byCohort[i], cohorts: map[int]bool{i: true}})
		total += byCohort[i].Now.Drops
	}

	split := &Split{Attribute: attribute, Groups: []Group{}, Missing: byValue[""], Other: byValue[rareValue]}
	split.Unknown = RateOf(split.Missing.Now.Drops, total)
	delete(byValue, "")
	delete(byValue, rareValue)
	for value, group := range byValue {
		group.Value = value
		split.Groups = append(split.Groups, group)
	}
	slices.SortFunc(split.Groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.Now.Drops, a.Now.Drops), cmp.Compare(a.Value, b.Value))
	})
	shown := min(maxGroups, len(split.Groups))
	for _, group := range split.Groups[shown:] {
		split.Other = split.Other.with(group)
	}
	split.Groups = split.Groups[:shown]
	for _, group := range split.rows() {
		group.Comparison = group.rated()
	}
	return split
}

// spellingsOf gives each value in lower case the spelling of its largest cohort.
// Filters and overrides overlook letter case, so a split does too.
func spellingsOf(attribute string, cohorts []reconnect.Attributes, byCohort []Comparison) map[string]string {
	spellings, largest := map[string]string{}, map[string]int{}
	for i, cohort := range cohorts {
		value := cohort.Text(attribute)
		if lower, drops := strings.ToLower(value), byCohort[i].Now.Drops; drops > largest[lower] {
			spellings[lower], largest[lower] = value, drops
		}
	}
	return spellings
}

// rangeOf is the range, on a 1-2-5 scale, that a number falls in.
func rangeOf(number float64) (low float64, name string) {
	if number < 1 {
		return 0, "..1"
	}
	low = 1
	for i := 0; ; i++ {
		high := low * [...]float64{2, 2.5, 2}[i%3]
		if number < high {
			return low, strconv.FormatFloat(low, 'f', -1, 64) + ".." + strconv.FormatFloat(high, 'f', -1, 64)
		}
		low = high
	}
}
