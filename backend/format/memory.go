package format

import (
	"maps"
	"slices"
	"time"
)

// Memory is what a Reader knows from the lines so far, in a form that can be stored as JSON.
type Memory struct {
	Day         time.Time      `json:"day,omitzero"`
	Wall        time.Time      `json:"wall,omitzero"`
	Last        time.Time      `json:"last,omitzero"`
	Instant     time.Time      `json:"instant,omitzero"`
	Ties        map[string]int `json:"ties,omitempty"`
	Connections []remembered   `json:"connections,omitempty"`
}

type remembered struct {
	facts
	OwnsID bool `json:"owns_id,omitempty"` // no later connection has taken its id
	Newest bool `json:"newest,omitempty"`
	Actual int  `json:"actual,omitempty"` // a place in the list, from 1
}

// Memory gives what another Reader needs to go on where this one is.
func (r *Reader) Memory() Memory {
	memory := Memory{Day: r.clock.day, Wall: r.clock.wall, Last: r.clock.last, Instant: r.instant, Ties: maps.Clone(r.ties)}
	var all []*connection
	places := map[*connection]int{}
	lists := append(slices.Collect(maps.Values(r.roster.byPlayer)), r.roster.waiting, slices.Collect(maps.Values(r.roster.byID)))
	for _, list := range lists {
		for _, c := range list {
			if places[c] == 0 {
				all = append(all, c)
				places[c] = len(all)
			}
		}
	}
	for _, c := range all {
		memory.Connections = append(memory.Connections, remembered{
			facts: c.facts, OwnsID: r.roster.byID[c.ID] == c, Newest: r.roster.newest == c, Actual: places[c.actual],
		})
	}
	return memory
}

// Recall gives a new Reader the memory of an earlier one.
func (r *Reader) Recall(memory Memory) {
	r.clock.day, r.clock.wall, r.clock.last, r.instant = memory.Day, memory.Wall, memory.Last, memory.Instant
	maps.Copy(r.ties, memory.Ties)
	all := make([]connection, len(memory.Connections))
	for i, known := range memory.Connections {
		c := &all[i]
		c.facts = known.facts
		if known.Actual > 0 && known.Actual <= len(all) {
			c.actual = &all[known.Actual-1]
		}
		if c.Player != "" {
			r.roster.byPlayer[c.Player] = append(r.roster.byPlayer[c.Player], c)
		}
		if known.OwnsID {
			r.roster.byID[c.ID] = c
		}
		if known.Newest {
			r.roster.newest = c
		}
		if r.roster.isWaiting(c) {
			r.roster.waiting = append(r.roster.waiting, c)
		}
	}
	slices.SortStableFunc(r.roster.waiting, func(a, b *connection) int { return a.Opened.Compare(b.Opened) })
}
