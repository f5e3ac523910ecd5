package inbox

import (
	"cmp"
	"iter"
	"slices"
	"strings"
)

// pageRows keeps each allocation, and the cost of revising a row, small.
const pageRows = 1024

const playerField = "player"

// index holds what can be searched of every report, in about 100 bytes each.
// Going through a million of them takes tens of milliseconds where SQLite takes
// seconds, so every filter, facet and issue figure is a plain scan of it, and an
// arriving report has few indexes to update.
type index struct {
	pages []*page // by key

	terms   *dictionary
	players *dictionary
	drops   map[int64]int64 // the key of a linked report, to that of its drop's capture

	bases map[termID]*baseRate // by source

	lastKey, lastRevision int64
	changes               int // rows added, revised or removed
	rows, removed         int
}

type page struct {
	rows  []row
	terms []termID // those of each row in turn
}

type row struct {
	key, at int64
	figures figures
	player  uint32 // 1 + its termID in players, or 0
	end     uint32 // where its terms end in the page
}

// entry is a row of the index with its terms, of which the first is its source.
type entry struct {
	*row
	terms []termID
}

func newIndex() *index {
	return &index{terms: newDictionary(), players: newDictionary(), drops: map[int64]int64{}, bases: map[termID]*baseRate{}}
}

// matching yields the entries that pass a filter, latest arrival first.
func (x *index) matching(f filter) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, p := range slices.Backward(x.pages) {
			for i := range slices.Backward(p.rows) {
				if e := p.entry(i); f.passes(e) && !yield(e) {
					return
				}
			}
		}
	}
}

func (p *page) entry(i int) entry {
	return entry{&p.rows[i], p.terms[p.start(i):p.rows[i].end]}
}

func (p *page) start(i int) uint32 {
	if i == 0 {
		return 0
	}
	return p.rows[i-1].end
}

// add appends a row, whose key must be the highest yet.
func (x *index) add(r row, terms []termID) {
	if len(x.pages) == 0 || len(x.pages[len(x.pages)-1].rows) == pageRows {
		x.pages = append(x.pages, &page{rows: make([]row, 0, pageRows)})
	}
	p := x.pages[len(x.pages)-1]
	p.terms = append(p.terms, terms...)
	r.end = uint32(len(p.terms))
	p.rows = append(p.rows, r)
	if len(p.rows) == pageRows {
		p.terms = slices.Clone(p.terms) // gives back the room for growth
	}
	x.lastKey = r.key
	x.rows++
	x.changes++
}

// replace revises the row with r's key, or removes it if there are no terms.
func (x *index) replace(r row, terms []termID) {
	n, _ := slices.BinarySearchFunc(x.pages, r.key, func(p *page, key int64) int { return cmp.Compare(p.rows[len(p.rows)-1].key, key) })
	if n == len(x.pages) {
		return
	}
	p := x.pages[n]
	i, found := slices.BinarySearchFunc(p.rows, r.key, func(r row, key int64) int { return cmp.Compare(r.key, key) })
	if !found {
		return
	}
	x.changes++
	start, end := p.start(i), p.rows[i].end
	p.terms = slices.Replace(p.terms, int(start), int(end), terms...)
	r.end = end
	p.rows[i] = r
	for later := i; later < len(p.rows); later++ {
		p.rows[later].end = p.rows[later].end - (end - start) + uint32(len(terms))
	}
	if len(terms) > 0 {
		return
	}
	x.rows--
	x.removed++
	if p.rows = slices.Delete(p.rows, i, i+1); len(p.rows) == 0 {
		x.pages = slices.Delete(x.pages, n, n+1)
	}
}

// intern appends the ID of each of a report's stored terms.
func (x *index) intern(ids []termID, terms string) []termID {
	for text := range strings.SplitSeq(terms, termSeparator) {
		field, value, _ := strings.Cut(text, valueSeparator)
		ids = append(ids, x.terms.intern(term{field, value}))
	}
	return ids
}

func (x *index) playerNumber(name string) uint32 {
	if name == "" {
		return 0
	}
	return uint32(x.players.intern(term{playerField, name})) + 1
}

// captureOf is the key of the capture that a filed report is linked to, or 0.
func (x *index) captureOf(e entry) int64 {
	if drop := x.drops[e.key]; drop != e.key {
		return drop
	}
	return 0
}
