// Package index holds in memory what can be searched of every report. It does no
// I/O: the inbox feeds it segments, and answers for what it does not hold.
package index

import (
	"cmp"
	"iter"
	"slices"
	"sync"

	"github.com/rejoin-console/rejoin/backend/search"
)

// pageRows keeps each allocation, and the cost of revising a row, small.
const pageRows = 1024

// Index takes about 80 bytes a report.
// Going through a million of them takes tens of milliseconds where SQLite takes
// seconds, so every filter, facet and issue figure is a plain scan of it, and an
// arriving report has few indexes to update. Scans may run together, but not with
// Append or Revise.
type Index struct {
	pages []*page // by key

	outlines   *outlines
	attributes *dictionary
	players    *dictionary
	drops      map[int64]int64 // the key of a linked report, to that of its drop's capture

	basesMu sync.Mutex           // the one part that scans change
	bases   map[termID]*baseRate // by source

	filedBytes map[termID]int // by source, what its filed reports have added to attributes

	lastKey       int64
	changes       int // rows added, revised or removed
	rows, removed int
}

type page struct {
	rows       []row
	attributes []termID // those of each row in turn

	// These cover every row that the page has ever held, so that a scan can skip the page.
	earliest, latest int64
	names            bitset // the field numbers of attributes
}

type row struct {
	key, at int64
	figures figures
	player  uint32 // 1 + its termID in players, or 0
	outline outlineID
	end     uint32 // where its attributes end in the page
}

// entry is a row of the index with its attributes.
type entry struct {
	*row
	attributes []termID
}

// New makes an empty index.
func New() *Index {
	return &Index{
		outlines: newOutlines(), attributes: newDictionary(), players: newDictionary(),
		drops: map[int64]int64{}, bases: map[termID]*baseRate{}, filedBytes: map[termID]int{},
	}
}

// LastKey is the key of the last report that was appended.
func (x *Index) LastKey() int64 { return x.lastKey }

// IsWasteful reports whether more reports have been removed than are left. Their
// attributes and players take memory until the index is loaded afresh.
func (x *Index) IsWasteful() bool { return x.removed > x.rows }

// matching yields the entries that pass a filter, latest arrival first.
func (x *Index) matching(f filter) iter.Seq[entry] {
	return func(yield func(entry) bool) {
		for _, p := range slices.Backward(x.pages) {
			if f.mayMatchOn(p) && !p.eachMatching(f, yield) {
				return
			}
		}
	}
}

// eachMatching goes backwards, and reports whether it reached the start.
func (p *page) eachMatching(f filter, yield func(entry) bool) bool {
	for i := len(p.rows) - 1; i >= 0; i-- { //nolint:modernize // slices.Backward would copy each row
		if e := p.entry(i); f.passes(e) && !yield(e) {
			return false
		}
	}
	return true
}

func (p *page) entry(i int) entry {
	return entry{&p.rows[i], p.attributes[p.start(i):p.rows[i].end]}
}

func (p *page) start(i int) uint32 {
	if i == 0 {
		return 0
	}
	return p.rows[i-1].end
}

func (x *Index) outlineOf(e entry) outline { return x.outlines.at(e.outline) }

// add appends a row, whose key must be the highest yet.
func (x *Index) add(r row, attributes []termID) {
	if len(x.pages) == 0 || len(x.pages[len(x.pages)-1].rows) == pageRows {
		x.pages = append(x.pages, &page{rows: make([]row, 0, pageRows), earliest: r.at, latest: r.at})
	}
	p := x.pages[len(x.pages)-1]
	x.widen(p, r, attributes)
	p.attributes = append(p.attributes, attributes...)
	r.end = uint32(len(p.attributes))
	p.rows = append(p.rows, r)
	if len(p.rows) == pageRows {
		p.attributes = slices.Clone(p.attributes) // gives back the room for growth
	}
	x.lastKey = r.key
	x.rows++
	x.changes++
}

// replace revises the row with r's key, if there is one.
func (x *Index) replace(r row, attributes []termID) {
	if n, i, found := x.find(r.key); found {
		x.widen(x.pages[n], r, attributes)
		x.pages[n].set(i, r, attributes)
		x.changes++
	}
}

func (x *Index) widen(p *page, r row, attributes []termID) {
	p.earliest, p.latest = min(p.earliest, r.at), max(p.latest, r.at)
	x.addNames(&p.names, attributes)
}

func (x *Index) remove(key int64) {
	n, i, found := x.find(key)
	if !found {
		return
	}
	p := x.pages[n]
	p.set(i, row{}, nil)
	if p.rows = slices.Delete(p.rows, i, i+1); len(p.rows) == 0 {
		x.pages = slices.Delete(x.pages, n, n+1)
	}
	x.rows--
	x.removed++
	x.changes++
}

// find gives the page that a key is on, and its place there.
func (x *Index) find(key int64) (n, i int, found bool) {
	n, _ = slices.BinarySearchFunc(x.pages, key, func(p *page, key int64) int {
		return cmp.Compare(p.rows[len(p.rows)-1].key, key)
	})
	if n < len(x.pages) {
		i, found = slices.BinarySearchFunc(x.pages[n].rows, key, func(r row, key int64) int { return cmp.Compare(r.key, key) })
	}
	return n, i, found
}

func (p *page) set(i int, r row, attributes []termID) {
	start, end := p.start(i), p.rows[i].end
	p.attributes = slices.Replace(p.attributes, int(start), int(end), attributes...)
	r.end = end
	p.rows[i] = r
	for later := i; later < len(p.rows); later++ {
		p.rows[later].end = p.rows[later].end - (end - start) + uint32(len(attributes))
	}
}

// link notes the capture that a report is linked to, or with 0 that there is none.
func (x *Index) link(key, capture int64) {
	if capture != 0 {
		x.drops[key], x.drops[capture] = capture, capture
	} else if x.drops[key] != key {
		delete(x.drops, key)
	}
}

func (x *Index) playerNumber(name string) uint32 {
	if name == "" {
		return 0
	}
	return uint32(x.players.intern(term{search.Player, name})) + 1
}

// captureOf is the key of the capture that a filed report is linked to, or 0.
func (x *Index) captureOf(e entry) int64 {
	if drop := x.drops[e.key]; drop != e.key {
		return drop
	}
	return 0
}
