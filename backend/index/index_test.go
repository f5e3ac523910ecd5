package index

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestIndexRevisesAndRemovesAcrossPages(t *testing.T) {
	x, want := New(), map[int64][]termID{}
	for value := range 4 * pageRows {
		x.attributes.intern(term{"attr.a", fmt.Sprint(value)})
	}
	for key := range int64(3 * pageRows) {
		want[key] = slices.Repeat([]termID{termID(key)}, int(1+key%3))
		x.add(row{key: key}, want[key])
	}
	for key := range int64(3*pageRows + 5) {
		_, known := want[key]
		terms := slices.Repeat([]termID{termID(key + 1)}, int(key%5))
		if key/pageRows == 1 || len(terms) == 0 {
			x.remove(key)
			delete(want, key)
		} else if x.replace(row{key: key}, terms); known {
			want[key] = terms
		}
	}
	got := map[int64][]termID{}
	for e := range x.matching(filter{}) {
		got[e.key] = e.attributes
	}
	assert.Equal(t, want, got)
}
