package index

// bitset is a set of small integers, quick enough to consult for every report.
type bitset []uint64

// add reports whether n is new to the set.
func (b *bitset) add(n int) bool {
	if b.has(n) {
		return false
	}
	if missing := n/64 + 1 - len(*b); missing > 0 {
		*b = append(*b, make([]uint64, missing)...)
	}
	(*b)[n/64] |= 1 << (n % 64)
	return true
}

func (b bitset) has(n int) bool {
	word := uint(n) / 64
	return word < uint(len(b)) && b[word]&(1<<(uint(n)%64)) != 0
}

func (b bitset) hasAny(terms []termID) bool {
	for _, term := range terms {
		if b.has(int(term)) {
			return true
		}
	}
	return false
}

// covers reports whether b has every member of another set.
func (b bitset) covers(other bitset) bool {
	for i, word := range other {
		if i < len(b) {
			word &^= b[i]
		}
		if word != 0 {
			return false
		}
	}
	return true
}

// keep removes the members that fail a test.
func (b bitset) keep(test func(int) bool) {
	for n := range 64 * len(b) {
		if b.has(n) && !test(n) {
			b[n/64] &^= 1 << (n % 64)
		}
	}
}
