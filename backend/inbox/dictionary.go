package inbox

import (
	"hash/maphash"
	"iter"
	"strings"
)

// dictionary numbers terms in the order in which it meets them. A term costs its
// value and about 16 bytes, a third of what a map would take, and holds no pointer for
// the collector to follow. That matters when every report has a trace ID of its own.
type dictionary struct {
	size  int
	pages []*termPage
	slots []termID // an open hash table of IDs plus one, at most three quarters full
	seed  maphash.Seed

	fields       []string
	fieldNumbers map[string]uint32
}

type termID uint32

type term struct{ field, value string }

type termPage struct {
	values strings.Builder
	bounds [pageRows + 1]uint32 // of each value in values
	fields [pageRows]uint32
}

func newDictionary() *dictionary {
	return &dictionary{slots: make([]termID, pageRows), seed: maphash.MakeSeed(), fieldNumbers: map[string]uint32{}}
}

func (d *dictionary) fieldNumber(id termID) uint32 {
	return d.pages[id/pageRows].fields[id%pageRows]
}

func (d *dictionary) at(id termID) term {
	p, i := d.pages[id/pageRows], id%pageRows
	return term{d.fields[p.fields[i]], p.values.String()[p.bounds[i]:p.bounds[i+1]]}
}

// slot is where a term is, or would go.
func (d *dictionary) slot(t term) *termID {
	for i := maphash.Comparable(d.seed, t); ; i++ {
		if slot := &d.slots[i&uint64(len(d.slots)-1)]; *slot == 0 || d.at(*slot-1) == t {
			return slot
		}
	}
}

// setOf is the set of those terms that are known.
func (d *dictionary) setOf(field string, values iter.Seq[string]) (set bitset) {
	for value := range values {
		if slot := *d.slot(term{field, value}); slot != 0 {
			set.add(int(slot - 1))
		}
	}
	return set
}

func (d *dictionary) intern(t term) termID {
	slot := d.slot(t)
	if *slot != 0 {
		return *slot - 1
	}
	id := d.add(t)
	if *slot = id + 1; 4*d.size > 3*len(d.slots) {
		d.slots = make([]termID, 2*len(d.slots))
		for known := range termID(d.size) {
			*d.slot(d.at(known)) = known + 1
		}
	}
	return id
}

func (d *dictionary) add(t term) termID {
	number, known := d.fieldNumbers[t.field]
	if !known {
		field := strings.Clone(t.field)
		number = uint32(len(d.fields))
		d.fieldNumbers[field], d.fields = number, append(d.fields, field)
	}
	i := d.size % pageRows
	if i == 0 {
		d.pages = append(d.pages, &termPage{})
	}
	p := d.pages[len(d.pages)-1]
	p.values.WriteString(t.value)
	p.bounds[i+1], p.fields[i] = uint32(p.values.Len()), number
	if i == pageRows-1 { // gives back the room for growth
		values := p.values.String()
		p.values.Reset()
		p.values.WriteString(values)
	}
	d.size++
	return termID(d.size - 1)
}

// termTest picks terms by their field, and then, unless it is nil, by their value.
type termTest struct{ field, value func(string) bool }

// where is the set of the terms that pass a test. It judges each field once.
func (d *dictionary) where(test termTest) (set bitset) {
	wanted := make([]bool, len(d.fields))
	for number, field := range d.fields {
		wanted[number] = test.field(field)
	}
	for id := range termID(d.size) {
		if wanted[d.fieldNumber(id)] && (test.value == nil || test.value(d.at(id).value)) {
			set.add(int(id))
		}
	}
	return set
}

func is(text string) func(string) bool {
	return func(other string) bool { return other == text }
}
