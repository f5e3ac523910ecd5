package index

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"
)

// dictionary numbers terms in the order in which it meets them. A term costs its
// value and about 24 bytes, half of what a map would take, and holds no pointer for
// the collector to follow. That matters when every report has a trace ID of its own.
type dictionary struct {
	size  int
	pages []*termPage
	slots []slot // an open hash table, at most three quarters full
	seed  maphash.Seed

	fields       []string
	fieldNumbers map[string]uint32
}

type termID uint32

type term struct{ field, value string }

// slot keeps a term's hash, so that neither a collision nor growth has to read the term.
type slot struct {
	hash uint32
	next termID // its ID plus one; zero in an empty slot
}

type termPage struct {
	values strings.Builder
	bounds [pageRows + 1]uint32 // of each value in values
	fields [pageRows]uint32
	has    []uint32 // the distinct ones of fields
}

func newDictionary() *dictionary {
	return &dictionary{slots: make([]slot, pageRows), seed: maphash.MakeSeed(), fieldNumbers: map[string]uint32{}}
}

func (d *dictionary) fieldNumber(id termID) uint32 {
	return d.pages[id/pageRows].fields[id%pageRows]
}

func (d *dictionary) at(id termID) term {
	p, i := d.pages[id/pageRows], id%pageRows
	return term{d.fields[p.fields[i]], p.values.String()[p.bounds[i]:p.bounds[i+1]]}
}

// find gives the slot where a term is, or would go.
func (d *dictionary) find(t term) (s *slot, hash uint32) {
	hash = uint32(maphash.Comparable(d.seed, t))
	for i := hash; ; i++ {
		if s := d.slotAt(i); s.next == 0 || s.hash == hash && d.at(s.next-1) == t {
			return s, hash
		}
	}
}

func (d *dictionary) slotAt(i uint32) *slot { return &d.slots[i&uint32(len(d.slots)-1)] }

func (d *dictionary) idOf(t term) (id termID, known bool) {
	s, _ := d.find(t)
	return s.next - 1, s.next != 0
}

// setOf is the set of those terms that are known.
func (d *dictionary) setOf(field string, values iter.Seq[string]) (set bitset) {
	for value := range values {
		if id, known := d.idOf(term{field, value}); known {
			set.add(int(id))
		}
	}
	return set
}

func (d *dictionary) intern(t term) termID {
	s, hash := d.find(t)
	if s.next != 0 {
		return s.next - 1
	}
	id := d.add(t)
	if *s = (slot{hash, id + 1}); 4*d.size > 3*len(d.slots) {
		d.grow()
	}
	return id
}

func (d *dictionary) grow() {
	old := d.slots
	d.slots = make([]slot, 2*len(old))
	for _, s := range old {
		if s.next == 0 {
			continue
		}
		i := s.hash
		for d.slotAt(i).next != 0 {
			i++
		}
		*d.slotAt(i) = s
	}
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
	if !slices.Contains(p.has, number) {
		p.has = append(p.has, number)
	}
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
	for n, p := range d.pages {
		if !slices.ContainsFunc(p.has, func(number uint32) bool { return wanted[number] }) {
			continue
		}
		for id := termID(n * pageRows); id < termID(min((n+1)*pageRows, d.size)); id++ {
			if wanted[d.fieldNumber(id)] && (test.value == nil || test.value(d.at(id).value)) {
				set.add(int(id))
			}
		}
	}
	return set
}

func is(text string) func(string) bool {
	return func(other string) bool { return other == text }
}
