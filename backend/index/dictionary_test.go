package index

import (
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestADictionaryKeepsItsNumbersAsItGrows(t *testing.T) {
	d := newDictionary()
	nth := func(n int) term { return term{"field" + strconv.Itoa(n%3), strconv.Itoa(n / 3)} }
	for range 2 {
		for n := range 3 * pageRows {
			require.Equal(t, termID(n), d.intern(nth(n)))
			require.Equal(t, nth(n), d.at(termID(n)))
		}
	}
	require.Equal(t, bitset{1 << 7}, d.setOf("field1", slices.Values([]string{"2", "unknown"})))
	require.Equal(t, bitset{1 << 7}, d.where(termTest{is("field1"), is("2")}))
}
