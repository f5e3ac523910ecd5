package tune_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/rejoin-console/rejoin/backend/tune"
)

func TestALensSeesFewValuesHoweverManyThereAre(t *testing.T) {
	lens := tune.NewLens("connection", longerOnCellular())
	assert.Nil(t, lens.See("platform", "ios"))
	assert.Equal(t, []any{"1.10", 1.1}, []any{lens.See("connection", "1.10"), lens.See("connection", "1.1")})

	seen := map[any]bool{}
	for i := range 10_000 {
		seen[lens.See("connection", fmt.Sprint("net-", i))] = true
		seen[lens.See("connection", fmt.Sprint(i))] = true
	}
	assert.Less(t, len(seen), 2020)
	assert.Equal(t, "Cellular", lens.See("connection", "Cellular"), "an override's value is never folded")
}
