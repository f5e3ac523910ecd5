package watch

import (
	"cmp"
	"slices"
	"time"
)

// together is how close two drops must be to count as one event.
const together = 2 * time.Second

// crowd counts the players of one match, node or source who were there, and who dropped, at a time.
type crowd struct {
	arrivals, departures []Instant
	losses               []*Drop // in order, and spaced out so that no span counts a player twice
	bursts               []int   // for each loss, how many fall in the span that it begins
	counted              bool
}

func (c *crowd) addStay(stay Stay) {
	if stay.Since <= stay.Until {
		c.arrivals, c.departures = append(c.arrivals, stay.Since), append(c.departures, stay.Until)
	}
}

// count must follow the last addition. It is put off because most crowds are never asked.
func (c *crowd) count() *crowd {
	if c.counted {
		return c
	}
	c.counted = true
	slices.Sort(c.arrivals)
	slices.Sort(c.departures)
	slices.SortFunc(c.losses, inDropOrder)
	previous := map[string]Instant{}
	c.losses = slices.DeleteFunc(c.losses, func(drop *Drop) bool {
		at, again := previous[drop.Player]
		previous[drop.Player] = drop.At
		return again && drop.At <= at.Add(2*together)
	})
	for i, drop := range c.losses {
		c.bursts = append(c.bursts, c.lostBy(drop.At.Add(together))-i)
	}
	return c
}

func inDropOrder(a, b *Drop) int { return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.ID, b.ID)) }

func (c *crowd) present(at Instant) int {
	arrived, _ := slices.BinarySearch(c.arrivals, at+1)
	departed, _ := slices.BinarySearch(c.departures, at)
	return arrived - departed
}

// lostBy counts the losses up to a time.
func (c *crowd) lostBy(at Instant) int {
	n, _ := slices.BinarySearchFunc(c.losses, at+1, func(drop *Drop, at Instant) int { return cmp.Compare(drop.At, at) })
	return n
}

// burst gives the most losses that fit in one span with a time.
func (c *crowd) burst(at Instant) []*Drop {
	from, to := c.lostBy(at.Add(-together)-1), c.lostBy(at)
	if from == to {
		return nil
	}
	most := slices.Max(c.bursts[from:to])
	return c.losses[from+slices.Index(c.bursts[from:to], most):][:most]
}
