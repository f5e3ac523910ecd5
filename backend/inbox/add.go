package inbox

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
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
	// After the check of the quota, only the disk can make an insert fail, and that fails the batch anyway.
	var refusal error
	err = in.writer.submit(ctx, &job{bare: true, change: func(t *transaction) error {
		_, err := t.insert(r)
		if errors.Is(err, reconnect.ErrNoRoom) {
			refusal, err = err, nil
		}
		return err
	}})
	return r.ID, cmp.Or(explain(in.path, err), refusal)
}

// Capture stores a watcher's diagnosed captures, each in place of any earlier
// revision with its ID, and removes the retracted ones. It does all or nothing.
func (in *Inbox) Capture(ctx context.Context, captures []reconnect.Report, retracted []string) error {
	records := make([]*record, len(captures))
	for i, capture := range captures {
		capture.Kind = reconnect.Capture
		settings, err := in.settings(ctx, capture.Source)
		if err != nil {
			return err
		}
		overlooked := func(path string) bool { return !slices.Contains(capture.IgnorePaths, path) }
		diagnosed := capture.Findings != nil && !slices.ContainsFunc(settings.IgnorePaths, overlooked)
		if records[i], err = in.prepare(ctx, capture, diagnosed); err != nil {
			return err
		}
	}
	return in.transact(ctx, func(t *transaction) error {
		for _, r := range records {
			added, err := t.insert(r)
			if err == nil && !added {
				err = t.revise(r)
			}
			if err != nil {
				return err
			}
		}
		if len(retracted) == 0 {
			return nil
		}
		_, err := t.remove("kind = 'capture' AND id IN (SELECT value FROM json_each(?))", jsonList(retracted))
		return err
	})
}

// prepare does all the work on a report that needs no transaction, so that
// many callers do it at once and the writer only writes.
func (in *Inbox) prepare(ctx context.Context, report reconnect.Report, diagnosed bool) (*record, error) {
	settings, err := in.settings(ctx, report.Source)
	if err != nil {
		return nil, err
	}
	report.Kind = cmp.Or(report.Kind, reconnect.Filed)
	if !diagnosed {
		ignored := slices.Concat(report.IgnorePaths, settings.IgnorePaths)
		report.IgnorePaths = slices.Compact(slices.Sorted(slices.Values(ignored)))
		report = diagnose.Diagnose(report)
	}
	return newRecord(report, settings, in.codec)
}
