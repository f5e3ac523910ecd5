package inbox

import (
	"context"
	"slices"
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/index"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Rediagnose gives their promises to the reports that an earlier release stored with a
// timeline. It works in small transactions, so it can be interrupted and taken up again.
func (in *Inbox) Rediagnose(ctx context.Context) error {
	const chunk = 500
	firstPolicies := map[string]settings.PolicyVersion{}
	for {
		keys, err := store.All(in.db.Reader(ctx), store.Column[int64], "SELECT report FROM outdated_reports LIMIT ?", chunk)
		if err != nil || len(keys) == 0 {
			return err
		}
		rows, err := store.All(in.db.Reader(ctx), outdatedFields, `
			SELECT summary, id, message, events, timed, stored_at FROM reports JOIN timelines ON report = key
			WHERE key IN (SELECT value FROM json_each(?))`, store.List(keys))
		if err != nil {
			return err
		}
		for _, row := range rows {
			if _, known := firstPolicies[row.Source]; !known {
				if firstPolicies[row.Source], err = in.firstPolicy(ctx, row.Source); err != nil {
					return err
				}
			}
		}
		err = in.write(ctx, func(e *edit) error {
			e.upgrading = true
			for _, row := range rows {
				if err := in.rediagnose(e, row, firstPolicies[row.Source]); err != nil {
					return err
				}
			}
			return e.Exec("DELETE FROM outdated_reports WHERE report IN (SELECT value FROM json_each(?))", store.List(keys))
		})
		if err != nil {
			return err
		}
	}
}

type outdated struct {
	reconnect.Report
	events   []byte
	timed    bool
	storedAt int64
}

func outdatedFields(o *outdated) []any {
	return append(summaryFields(&o.Report), &o.events, &o.timed, &o.storedAt)
}

// firstPolicy is the first that somebody saved for a source, or version 0 with no terms.
func (in *Inbox) firstPolicy(ctx context.Context, source string) (settings.PolicyVersion, error) {
	history, err := in.settings.PolicyHistory(ctx, source)
	for _, version := range slices.Backward(history) {
		if version.Version > 0 {
			return version, err
		}
	}
	return settings.PolicyVersion{}, err
}

// rediagnose keeps a report as it reads, adding only its promises, unless its answer has
// changed. Even then it does so if somebody has triaged one of the report's issues.
func (in *Inbox) rediagnose(e *edit, row outdated, first settings.PolicyVersion) error {
	old, found, err := store.One(e.Tx, storedFields, selectStored+"id = ?", row.ID)
	if err != nil || !found {
		return err
	}
	var damage error
	if row.Timeline, damage = in.codec.Events(row.events); damage != nil {
		return nil //nolint:nilerr // Opening that report names the damage, and the others must not wait on it.
	}
	evidence := row.Report
	// Release 1.0 stamped captures with a default that nobody chose. Only the simulated server obeyed it.
	unstated := first.Version == 0 || row.At.Before(first.ChangedAt)
	if row.Kind == reconnect.Capture && row.Source != simulation && unstated &&
		row.Policy == reconnect.DefaultPolicy().Terms {
		evidence.Policy = first.Stated().For(row.Attributes)
	}
	report := diagnose.Diagnose(evidence)

	_, triaged, err := store.One(e.Tx, store.Column[int],
		"SELECT 1 FROM issue_notes WHERE issue IN (SELECT value FROM json_each(?)) LIMIT 1",
		store.List(index.IssuesIn(old.terms)))
	if err != nil {
		return err
	}
	sameName := func(a, b reconnect.Finding) bool { return a.Name == b.Name }
	if triaged || report.Outcome == row.Outcome && slices.EqualFunc(report.Findings, row.Findings, sameName) {
		row.Promises = report.Promises
		report = row.Report
	}
	r, err := newRecord(report, in.codec)
	if err != nil {
		return err
	}
	r.timed, r.storedAt = row.timed, time.UnixMilli(row.storedAt).UTC()
	return e.overwrite(r, old)
}

// simulation is the name of the simulated server's source.
const simulation = "sim"
