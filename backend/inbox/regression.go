package inbox

import (
	"time"

	"github.com/rejoin-console/rejoin/backend/search"
	"github.com/rejoin-console/rejoin/backend/store"
)

// reopenIfRegressed reopens a resolved issue if a report that has joined it shows that the fix failed.
func (e *edit) reopenIfRegressed(issue string, r *record) error {
	fix, resolved, err := store.One(e.Tx, func(f *fix) []any { return []any{&f.build, store.Millis(&f.at), &f.firstBuild} }, `
		SELECT resolved_in,
			(SELECT max(at) FROM issue_notes WHERE issue = id AND action = 'resolved'),
			coalesce((SELECT key FROM builds WHERE source = issues.source AND name = resolved_in), known_builds + 1)
		FROM issues WHERE id = ? AND status = 'resolved'`, issue)
	if !resolved {
		return err
	}
	if regression, err := e.contradicts(r, fix); !regression {
		return err
	}
	err = e.Exec("UPDATE issues SET status = 'open', regressed = 1, opened_at = ? WHERE id = ?", r.storedAt.UnixMilli(), issue)
	if err != nil {
		return err
	}
	return e.addNote(issue, Note{At: r.storedAt, Action: regressed, Build: r.build()})
}

// fix is what is known of an issue's resolution.
type fix struct {
	build      string // may be empty
	at         time.Time
	firstBuild int64 // the key of that build, or else of the next one to be seen after the resolution
}

// contradicts reports whether a drop happened with the fix in place. Players stay on old
// builds, and old reports arrive late, so not every new report did.
func (e *edit) contradicts(r *record, f fix) (bool, error) {
	if order, versions := search.CompareBuilds(r.build(), f.build); versions {
		return order >= 0, nil
	}
	if r.At.Before(f.at) {
		return false, nil
	}
	_, older, err := store.One(e.Tx, store.Column[int64],
		"SELECT key FROM builds WHERE source = ? AND name = ? AND key < ?", r.Source, r.build(), f.firstBuild)
	return !older && err == nil, err
}
