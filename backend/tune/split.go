package tune

import (
	"cmp"
	"slices"
	"strconv"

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
}

// splitOf folds the what-if of each cohort into groups.
func splitOf(attribute string, cohorts []reconnect.Attributes, byCohort []Comparison) *Split {
	distinct := map[string]bool{}
	for i, cohort := range cohorts {
		if byCohort[i].Now.Drops > 0 {
			distinct[cohort.Text(attribute)] = true
		}
	}
	byValue, total := map[string]Comparison{}, 0
	for i, cohort := range cohorts {
		if byCohort[i].Now.Drops == 0 {
			continue
		}
		value := cohort.Text(attribute)
		if number, ok := cohort[attribute].(float64); ok && len(distinct) > maxGroups {
			_, value = rangeOf(number)
		}
		byValue[value] = byValue[value].plus(byCohort[i])
		total += byCohort[i].Now.Drops
	}

	split := &Split{Attribute: attribute, Groups: []Group{}, Missing: Group{Comparison: byValue[""].rated()}}
	split.Unknown = RateOf(split.Missing.Now.Drops, total)
	other := byValue[rareValue]
	delete(byValue, "")
	delete(byValue, rareValue)
	for value, comparison := range byValue {
		split.Groups = append(split.Groups, Group{value, comparison.rated()})
	}
	slices.SortFunc(split.Groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.Now.Drops, a.Now.Drops), cmp.Compare(a.Value, b.Value))
	})
	shown := min(maxGroups, len(split.Groups))
	for _, group := range split.Groups[shown:] {
		other = other.plus(group.Comparison)
	}
	split.Groups, split.Other = split.Groups[:shown], Group{Comparison: other.rated()}
	return split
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
