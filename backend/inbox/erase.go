package inbox

import (
	"context"
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/store"
)

// everyPeriod steps through the periods of the index of players, without reading their reports.
const everyPeriod = `
	WITH RECURSIVE periods(period) AS (
		SELECT -1 << 62
		UNION ALL SELECT (SELECT at >> 22 FROM reports WHERE at >> 22 > period AND player != '' ORDER BY 1 LIMIT 1)
		FROM periods WHERE period NOT NULL)
	SELECT period FROM periods`

// Sighting is what a report calls its player.
type Sighting struct {
	reconnect.Sighting
	Key      int64
	Replaced int64 // the import that replaced this version of the report; zero for the present one
}

// SightingsOf reads the reports of a source that are stored under a player's name.
func (in *Inbox) SightingsOf(ctx context.Context, source, player string) ([]Sighting, error) {
	present, err := in.sightings(ctx, "at >> 22 IN ("+everyPeriod+") AND player = ? AND player != '' AND source = ?",
		player, source)
	replaced, replacedErr := in.replacedSightings(ctx, source, "old.player = ?", player)
	return append(present, replaced...), errors.Join(err, replacedErr)
}

// SightingsWith reads the reports of a source whose attribute has a value, in any letter case.
func (in *Inbox) SightingsWith(ctx context.Context, source, attribute, value string) ([]Sighting, error) {
	keys, err := in.Keys(ctx, search.Query{}.InSource(source).WithAttribute(attribute, []string{value}))
	if err != nil {
		return nil, err
	}
	present, err := in.sightings(ctx, "key IN (SELECT value FROM json_each(?))", store.List(keys))
	replaced, replacedErr := in.replacedSightings(ctx, source, "CAST(old.summary ->> ? AS TEXT) = ?",
		"$.attributes."+attribute, value)
	return append(present, replaced...), errors.Join(err, replacedErr)
}

func (in *Inbox) sightings(ctx context.Context, condition string, args ...any) (all []Sighting, err error) {
	rows, err := store.All(in.db.Reader(ctx), storedFields, selectStored+condition, args...)
	for _, row := range rows {
		seen := reconnect.SightingOf(row.player, func(name string) string { return index.AttributeIn(row.terms, name) })
		seen.Filed = row.kind == reconnect.Filed
		all = append(all, Sighting{Sighting: seen, Key: row.key})
	}
	return all, err
}

// replacedSightings reads what undoing an import would bring back, which may be another player's than the report is now.
func (in *Inbox) replacedSightings(ctx context.Context, source, condition string, args ...any) (all []Sighting, err error) {
	var found Sighting
	var summary reconnect.Report
	err = store.Each(in.db.Reader(ctx), []any{&found.Key, &found.Replaced, store.JSON(&summary)}, func() error {
		found.Sighting = reconnect.SightingOf(summary.Player, summary.Attributes.Text)
		found.Filed = summary.Kind == reconnect.Filed
		all, summary = append(all, found), reconnect.Report{}
		return nil
	}, "SELECT report, import, old.summary FROM replaced_reports old CROSS JOIN reports ON key = report WHERE "+
		condition+" AND source = ?", append(args, source)...)
	return all, err
}

// Owned reads a player's reports in a source, each once.
func (in *Inbox) Owned(ctx context.Context, source string, who reconnect.Identity) (owned []Sighting, err error) {
	met := map[Sighting]bool{}
	take := func(some []Sighting, failure error) {
		err = errors.Join(err, failure)
		for _, seen := range some {
			if who.Owns(seen.Sighting) && !met[seen] {
				met[seen], owned = true, append(owned, seen)
			}
		}
	}
	for _, name := range who.Names {
		take(in.SightingsOf(ctx, source, name))
	}
	for _, id := range who.GameIDs {
		take(in.SightingsWith(ctx, source, reconnect.GameIDAttribute, id))
	}
	return owned, err
}

// Erase deletes a player's reports in a source, and counts them.
func (in *Inbox) Erase(ctx context.Context, source string, who reconnect.Identity) (int, error) {
	owned, err := in.Owned(ctx, source, who)
	var filed, captures []int64
	for _, report := range owned {
		switch {
		case report.Replaced != 0:
			err = errors.Join(err,
				in.db.Exec(ctx, "DELETE FROM replaced_reports WHERE report = ? AND import = ?", report.Key, report.Replaced))
		case report.Filed:
			filed = append(filed, report.Key)
		default:
			captures = append(captures, report.Key)
		}
	}
	if err != nil {
		return 0, err
	}
	// Filed reports go first, or each removed capture would relink them.
	return in.Delete(ctx, slices.Concat(filed, captures))
}
