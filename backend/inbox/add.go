package inbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Add diagnoses a report from outside, files it under its issues and returns
// its ID once it is on disk. A resend is stored once and gets the same ID.
func (in *Inbox) Add(ctx context.Context, report reconnect.Report) (string, error) {
	report.ID, report.Findings = "", nil
	var salt string
	if report.ClientID == "" {
		salt = rand.Text() // nothing says that a like report is the same one
	}
	r, err := in.prepare(ctx, report, false)
	if err != nil {
		return "", err
	}
	if err := r.identify(report, salt); err != nil {
		return "", err
	}
	return r.ID, in.file(ctx, r)
}

// Captures is a change to the stored captures that is ready for a transaction.
type Captures struct {
	records   []*record
	retracted []string
}

// Prepare diagnoses and encodes captures, each to take the place of any earlier revision with
// its ID. The captures with the retracted IDs are to go. It must be called outside a transaction.
func (in *Inbox) Prepare(ctx context.Context, captures []reconnect.Report, retracted []string) (Captures, error) {
	records := make([]*record, len(captures))
	for i, capture := range captures {
		capture.Kind = reconnect.Capture
		source, err := in.settings.OfSource(ctx, capture.Source)
		if err != nil {
			return Captures{}, err
		}
		overlooked := func(path string) bool { return !slices.Contains(capture.IgnorePaths, path) }
		diagnosed := capture.Findings != nil && !slices.ContainsFunc(source.IgnorePaths, overlooked)
		if records[i], err = in.prepare(ctx, capture, diagnosed); err != nil {
			return Captures{}, err
		}
	}
	return Captures{records, retracted}, nil
}

// Without gives the change less the captures with some IDs.
func (c Captures) Without(ids map[string]bool) Captures {
	c.records = slices.DeleteFunc(slices.Clone(c.records), func(r *record) bool { return ids[r.ID] })
	return c
}

// Has reports whether a report with some ID is stored.
func Has(db store.Querier, id string) (bool, error) {
	_, found, err := store.One(db, store.Column[int], "SELECT 1 FROM reports WHERE id = ?", id)
	return found, err
}

// Store makes the change. If the transaction fails, it can be made in another.
func (c Captures) Store(tx *store.Tx) error {
	return applyEdit(tx, func(e *edit) error {
		for _, r := range c.records {
			added, err := e.insert(r)
			if err == nil && !added {
				err = e.revise(r)
			}
			if err != nil {
				return err
			}
		}
		if len(c.retracted) == 0 {
			return nil
		}
		_, err := e.remove("kind = 'capture' AND id IN (SELECT value FROM json_each(?))", store.List(c.retracted))
		return errors.Join(err, activity.ForgetFaultDrops(tx, c.retracted))
	})
}

// Capture is Prepare, and then Store in a transaction of its own.
func (in *Inbox) Capture(ctx context.Context, captures []reconnect.Report, retracted []string) error {
	prepared, err := in.Prepare(ctx, captures, retracted)
	if err != nil {
		return err
	}
	return in.db.Write(ctx, prepared.Store)
}

// prepare does all the work on a report that needs no transaction, so that
// many callers do it at once and the writer only writes.
func (in *Inbox) prepare(ctx context.Context, report reconnect.Report, diagnosed bool) (*record, error) {
	source, err := in.settings.OfSource(ctx, report.Source)
	if err != nil {
		return nil, err
	}
	report.Kind = cmp.Or(report.Kind, reconnect.Filed)
	if !diagnosed {
		ignored := slices.Concat(report.IgnorePaths, source.IgnorePaths)
		report.IgnorePaths = slices.Compact(slices.Sorted(slices.Values(ignored)))
		report = diagnose.Diagnose(report)
	}
	return newRecord(report, in.codec)
}
