package index

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/tune"
)

// cohorts numbers the sets of attributes that a lens can tell apart.
type cohorts struct {
	attributes *dictionary
	lens       *tune.Lens
	visible    bitset // the attributes whose names matter

	all    []reconnect.Attributes // the first is empty
	alone  []int32                // by attribute: 1 + the cohort that has only it, or 0 until it is met
	byFact map[fact]int32
	unions map[[2]int32]int32
	onDisk map[int64]int32 // by key, the cohort of a report that has attributes only on disk
}

// fact is an attribute as the lens sees it.
type fact struct {
	name  string
	value any
}

func newCohorts(attributes *dictionary, lens *tune.Lens) *cohorts {
	visible := attributes.where(termTest{field: func(field string) bool { return lens.Sees(field[len(search.AttributePrefix):]) }})
	return &cohorts{
		attributes: attributes, lens: lens, visible: visible,
		all: []reconnect.Attributes{{}}, alone: make([]int32, 64*len(visible)),
		byFact: map[fact]int32{}, unions: map[[2]int32]int32{},
		onDisk: map[int64]int32{},
	}
}

// outside is the cohort of a row that does not match.
const outside = -1

// onPage gives the cohort of each row, or nil if none matches.
func (c *cohorts) onPage(p *page, f filter) (byRow []int32) {
	for i := range p.rows {
		if e := p.entry(i); f.passes(e) {
			if byRow == nil {
				byRow = slices.Repeat([]int32{outside}, len(p.rows))
			}
			byRow[i] = c.of(e.attributes)
			if len(c.onDisk) > 0 {
				byRow[i] = cmp.Or(c.onDisk[e.key], byRow[i])
			}
		}
	}
	return byRow
}

func (c *cohorts) noteOnDisk(key int64, attribute term) {
	if c.lens.Sees(attribute.field[len(search.AttributePrefix):]) {
		c.onDisk[key] = c.union(c.onDisk[key], c.ofOnly(attribute))
	}
}

func (c *cohorts) of(attributes []termID) (cohort int32) {
	for _, id := range attributes {
		if !c.visible.has(int(id)) {
			continue
		}
		if c.alone[id] == 0 {
			c.alone[id] = 1 + c.ofOnly(c.attributes.at(id))
		}
		cohort = c.union(cohort, c.alone[id]-1)
	}
	return cohort
}

func (c *cohorts) ofOnly(attribute term) int32 {
	name := strings.TrimPrefix(attribute.field, search.AttributePrefix)
	seen := fact{name, c.lens.See(name, attribute.value)}
	if seen.value != nil && c.byFact[seen] == 0 {
		c.byFact[seen] = c.add(reconnect.Attributes{name: seen.value})
	}
	return c.byFact[seen]
}

func (c *cohorts) union(a, b int32) int32 {
	if a == 0 || b == 0 {
		return a + b
	}
	pair := [2]int32{a, b}
	if c.unions[pair] == 0 {
		both := maps.Clone(c.all[a])
		maps.Copy(both, c.all[b])
		c.unions[pair] = c.add(both)
	}
	return c.unions[pair]
}

func (c *cohorts) add(attributes reconnect.Attributes) int32 {
	c.all = append(c.all, attributes)
	return int32(len(c.all) - 1)
}
