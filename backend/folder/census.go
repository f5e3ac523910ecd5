package folder

import (
	"context"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/inbox"
	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// census answers who is who in one source. It reads what each question needs, and
// keeps its failures in err, so that the rules that ask it stay plain.
type census struct {
	ctx    context.Context
	data   *Folder
	source string
	err    error

	events    map[string]journal.Sightings // by player
	allEvents bool                         // events has every player
	reports   map[string][]inbox.Sighting  // by player, for those asked about
}

// takeCensus reads every event of a source that has had a tap, since only there do events give a player other names.
func (f *Folder) takeCensus(ctx context.Context, source string, unstored journal.Batch) *census {
	c := &census{
		ctx: ctx, data: f, source: source,
		events: map[string]journal.Sightings{}, reports: map[string][]inbox.Sighting{},
	}
	waiting := journal.Sightings{}
	waiting.Count(unstored)
	c.addEvents(waiting, nil)

	intakes, err := f.Activity.Intakes(ctx, source)
	c.fail(err)
	if c.allEvents = slices.ContainsFunc(intakes, func(i activity.Intake) bool { return i.Way == activity.ByTap }); c.allEvents {
		c.addEvents(f.Journal.Sightings(ctx, source, ""))
	}
	return c
}

func (c *census) fail(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *census) addEvents(seen journal.Sightings, err error) {
	c.fail(err)
	for sighting, count := range seen {
		if c.events[sighting.Player] == nil {
			c.events[sighting.Player] = journal.Sightings{}
		}
		c.events[sighting.Player][sighting] += count
	}
}

// under gives what the events and reports that are stored under a name say.
func (c *census) under(player string) []reconnect.Sighting {
	if _, read := c.reports[player]; !read {
		reports, err := c.data.Inbox.SightingsOf(c.ctx, c.source, player)
		c.fail(err)
		if c.reports[player] = reports; !c.allEvents {
			c.addEvents(c.data.Journal.Sightings(c.ctx, c.source, player))
		}
	}
	all := slices.Collect(maps.Keys(c.events[player]))
	for _, report := range c.reports[player] {
		all = append(all, report.Sighting)
	}
	return all
}

// with gives the sightings that have a value for one of the tap's attributes.
func (c *census) with(attribute, value string) (found []reconnect.Sighting) {
	take := func(s reconnect.Sighting) {
		if s.Attribute(attribute) == value {
			found = append(found, s)
		}
	}
	reports, err := c.data.Inbox.SightingsWith(c.ctx, c.source, attribute, value)
	c.fail(err)
	for _, report := range reports {
		take(report.Sighting)
	}
	for _, events := range c.events {
		for sighting := range events {
			take(sighting)
		}
	}
	return found
}

// gameIDs lists the IDs that the game's server has had for a name.
func (c *census) gameIDs(player string) []string {
	return distinct(c.under(player), func(s reconnect.Sighting) string {
		if s.Filed || s.GameID == player {
			return ""
		}
		return s.GameID
	})
}

// distinct picks a name from each sighting, and lists in order those that are not empty.
func distinct(sightings []reconnect.Sighting, pick func(reconnect.Sighting) string) []string {
	names := make([]string, len(sightings))
	for i, s := range sightings {
		names[i] = pick(s)
	}
	return sortedSet(names)
}

func sortedSet(lists ...[]string) []string {
	names := slices.DeleteFunc(slices.Concat(lists...), func(name string) bool { return name == "" })
	slices.Sort(names)
	return slices.Compact(names)
}

func playerOf(s reconnect.Sighting) string { return s.Player }

// isAddress recognises what a tap calls a client that gives no name, such as "10.0.0.7 (2)".
// Anyone may have that name next.
func isAddress(name string) bool {
	place, _, _ := strings.Cut(name, " (")
	_, withoutPort := netip.ParseAddr(place)
	_, withPort := netip.ParseAddrPort(place)
	return withoutPort == nil || withPort == nil
}
