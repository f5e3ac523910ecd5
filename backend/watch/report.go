package watch

import (
	"maps"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const maxAttributes = 200 // merged from all of a player's events

// report is an episode as a capture with no timeline, stamps or diagnosis yet.
// What it takes from the events must be covered by digest.
func (r *Reading) report(m *match, e *episode) reconnect.Report {
	report := reconnect.Report{
		ID: r.captureID(m, e), Kind: reconnect.Capture, Source: r.source.Name, Player: r.page.Player, Match: m.id,
		Attributes:      m.attributes(e.first(), e.last()),
		ChangesComplete: r.source.ChangesComplete,
	}
	// It is said only where it matters, to keep it out of every healthy report.
	report.SendsSynced = r.syncs && slices.ContainsFunc(e.entries, func(entry *timeline.Entry) bool {
		return entry.Is(reconnect.Accepted) && entry.Owner.Synced == nil
	})
	if e.foreign {
		report.Outcome = reconnect.OutcomeNoDrop
	}
	report.Policy = r.source.terms(e.graceFrom(), report.Attributes)
	return report
}

// timeline yields the steps of an episode's report. Most readings need only their digest.
func (e *episode) timeline(yield func(reconnect.Event) bool) {
	steps := slices.Concat(e.support, e.entries)
	slices.SortFunc(steps, byIndex)
	for _, entry := range steps {
		event := *entry.Event
		if event.Match = ""; entry.Before(e.first()) {
			event = bare(entry)
		}
		if !yield(event) {
			return
		}
	}
}

// graceFrom is when the server last read its grace period, which it does as it begins one.
func (e *episode) graceFrom() time.Time {
	for _, entry := range slices.Backward(e.entries) {
		if entry.Is(reconnect.Held) {
			return entry.At
		}
	}
	return e.first().At
}

func byIndex(a, b *timeline.Entry) int { return a.Index - b.Index }

// support is what a report needs besides the drop's own steps: how the origin opened and
// last stood, the tokens it held, what became of each return, and when the app slept.
func (m *match) support(e *episode) []*timeline.Entry {
	var wanted []*timeline.Entry
	if origin := e.origin; origin != nil {
		wanted = append(wanted, origin.Opened, m.LastGrant(origin, e.first().At))
		for _, entry := range e.entries {
			if grant := m.GrantOf(entry.Token); entry.Is(reconnect.Attempted) && grant != nil && grant.Owner == origin {
				wanted = append(wanted, grant)
			}
		}
		wanted = slices.DeleteFunc(wanted, func(entry *timeline.Entry) bool { return !entry.Before(e.first()) })
		if !e.aside {
			wanted = append(wanted, origin.LastWords()...)
		}
	}
	for _, entry := range e.entries {
		if entry == entry.Owner.Opened {
			wanted = append(wanted, m.FirstWords(entry.Owner)...)
		}
		if play := m.PlayedOn(entry); play != nil {
			wanted = append(wanted, play)
		}
	}
	last := slices.MaxFunc(append(wanted, e.last()), byIndex)
	wanted = append(wanted, m.Sleeps(e.first(), last)...)
	slices.SortFunc(wanted, byIndex)
	return slices.DeleteFunc(slices.Compact(wanted), func(entry *timeline.Entry) bool {
		_, own := slices.BinarySearchFunc(e.entries, entry, byIndex)
		return own
	})
}

// bare is an earlier step without what it said of an earlier drop.
func bare(entry *timeline.Entry) reconnect.Event {
	event := reconnect.Event{
		At: entry.At, Step: entry.Step, Session: entry.Session, Token: entry.Token, By: entry.By,
		Slot: entry.Slot, Node: entry.Node, Seq: entry.Seq, Count: entry.Count,
	}
	if entry.Is(reconnect.Playing) {
		event.State, event.Tick = entry.State, entry.Tick
	}
	return event
}

// attributes are the player's as of one step. The steps from there to another
// add to them, but do not override what held at the time.
func (m *match) attributes(at, until *timeline.Entry) reconnect.Attributes {
	var merged reconnect.Attributes
	shared := true // merged is still an event's own map
	for _, entry := range m.Entries[:until.Index+1] {
		switch {
		case len(entry.Attributes) == 0 || len(merged) >= maxAttributes:
		case merged == nil:
			merged = entry.Attributes
		default:
			if shared {
				merged, shared = maps.Clone(merged), false
			}
			for name, value := range entry.Attributes {
				if entry.Index <= at.Index || merged[name] == nil {
					merged[name] = value
				}
			}
		}
	}
	return merged
}
