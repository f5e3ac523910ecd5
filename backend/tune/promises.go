package tune

import (
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// PromiseRate says how often one promise was kept.
type PromiseRate struct {
	Promise  reconnect.Promise `json:"promise"`
	Kept     Rate              `json:"kept" doc:"Of the drops that show it kept or broken. With none, it is not shown."`
	Unproven int               `json:"unproven" doc:"Drops whose evidence does not settle it."`
}

// promiseSet has a bit for each of reconnect.AllPromises, so that a drop is tallied in three steps.
type promiseSet uint8

func setOf(promise reconnect.Promise) promiseSet {
	return 1 << slices.Index(reconnect.AllPromises, promise)
}

var retried, restored = setOf(reconnect.PromiseRetried), setOf(reconnect.PromiseRestored)

func promiseSets(promises reconnect.Promises) (kept, broken, unproven promiseSet) {
	for promise, standing := range promises.All() {
		switch standing {
		case reconnect.Kept:
			kept |= setOf(promise)
		case reconnect.Broken:
			broken |= setOf(promise)
		default:
			unproven |= setOf(promise)
		}
	}
	return kept, broken, unproven
}

// promiseTally counts drops by their sets.
type promiseTally struct{ kept, broken, unproven [1 << 8]int }

func (t *promiseTally) add(drop *Drop) {
	t.kept[drop.kept]++
	t.broken[drop.broken]++
	t.unproven[drop.unproven]++
}

func (t *promiseTally) rates() (rates []PromiseRate) {
	for _, promise := range reconnect.AllPromises {
		var kept, broken, unproven int
		for set := range t.kept {
			if promiseSet(set)&setOf(promise) != 0 {
				kept, broken, unproven = kept+t.kept[set], broken+t.broken[set], unproven+t.unproven[set]
			}
		}
		rates = append(rates, PromiseRate{promise, RateOf(kept, kept+broken), unproven})
	}
	return rates
}
