package watch

import (
	"maps"
	"slices"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/timeline"
)

const maxAttributes = 200 // merged from all of a player's events

// report is an episode as a capture that has yet to be stamped and diagnosed.
// What it takes from the events must be covered by digest.
func (r *Reading) report(m *match, e *episode) reconnect.Report {
	report := reconnect.Report{
		ID: r.captureID(m, e), Kind: reconnect.Capture, Source: r.source.Name, Player: r.page.Player, Match: m.id,
		Attributes:      m.attributes(e.first(), e.last()),
		ChangesComplete: r.source.ChangesComplete,
	}
	if e.foreign {
		report.Outcome = reconnect.OutcomeNoDrop
	}
	earlier := background(m.History, e.origin, e.entries)
	report.Timeline = make([]reconnect.Event, 0, len(earlier)+len(e.entries))
	for _, entry := range earlier {
		report.Timeline = append(report.Timeline, bare(entry))
	}
	graceFrom := e.first().At // a server reads its grace period as it begins one
	for _, entry := range e.entries {
		report.Timeline = append(report.Timeline, *entry.Event)
		report.Timeline[len(report.Timeline)-1].Match = ""
		if entry.Is(reconnect.Held) {
			graceFrom = entry.At
		}
	}
	report.Policy = r.source.terms(graceFrom, report.Attributes)
	return report
}

// background is what a report needs from before its first entry: how the origin
// opened, and the tokens it held.
func background(h *timeline.History, origin *timeline.Session, entries []*timeline.Entry) []*timeline.Entry {
	if origin == nil {
		return nil
	}
	wanted := []*timeline.Entry{origin.Opened, h.LastGrant(origin, entries[0].At)}
	for _, entry := range entries {
		if grant := h.GrantOf(entry.Token); entry.Is(reconnect.Attempted) && grant != nil && grant.Owner == origin {
			wanted = append(wanted, grant)
		}
	}
	wanted = slices.DeleteFunc(wanted, func(entry *timeline.Entry) bool { return !entry.Before(entries[0]) })
	slices.SortFunc(wanted, func(a, b *timeline.Entry) int { return a.Index - b.Index })
	return slices.Compact(wanted)
}

// bare is an earlier step without what it said of an earlier drop.
func bare(entry *timeline.Entry) reconnect.Event {
	return reconnect.Event{At: entry.At, Step: entry.Step, Session: entry.Session, Token: entry.Token, By: entry.By}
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
