package inbox

import (
	"context"
	"errors"
	"math"
	"time"

	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/store"
)

const (
	day = 24 * time.Hour

	// sweepRows is how many captures one transaction takes, so that arrivals never wait long.
	sweepRows = 500

	// An index that is further behind than this many revisions is loaded afresh.
	keptRevisions = 200_000
)

// Sweep applies every source's retention and quotas. Ages count from a report's
// arrival, so imported history stays. It never touches a filed report.
func (in *Inbox) Sweep(ctx context.Context, now time.Time) error {
	sources, err := in.settings.Sources(ctx)
	for _, source := range sources {
		err = errors.Join(err, in.sweepSource(ctx, source, now))
	}
	return errors.Join(err, in.sealSegments(ctx), in.write(ctx, func(e *edit) error {
		return errors.Join(
			e.Exec("DELETE FROM revisions WHERE seq <= (SELECT max(seq) FROM revisions) - ?", keptRevisions),
			e.Exec("DELETE FROM import_rows WHERE run < ?", now.Add(-7*day).UnixNano()), // left by an import that was killed
		)
	}))
}

// trim is one rule of retention, for the captures of one tier.
type trim struct {
	tier int
	days int // how long they are kept; 0 if the rule is a quota

	// over says by how much a source exceeds the quota, in the unit that take frees.
	over func(Usage) int64
	take func(*edit, stored) (freed int64, err error)
}

func trimsOf(s settings.SourceSettings) []trim {
	overBytes := func(u Usage) int64 { return u.CaptureBytes - int64(s.CaptureQuota)*mebibyte }
	overCount := func(u Usage) int64 { return int64(u.Captures - s.MaxCaptures) }
	timeline, capture := (*edit).expireTimeline, (*edit).expireCapture
	return []trim{
		{tier: tierClean, days: s.CleanBodyDays, take: timeline},
		{tier: tierEvidence, days: s.BodyDays, take: timeline},
		{tier: tierSummary, days: s.SummaryDays, take: capture},
		{tier: tierSummary, over: overCount, take: capture},
		{tier: tierClean, over: overCount, take: capture},
		{tier: tierEvidence, over: overCount, take: capture},
		{tier: tierClean, over: overBytes, take: timeline},
		{tier: tierEvidence, over: overBytes, take: timeline},
	}
}

func (in *Inbox) sweepSource(ctx context.Context, source settings.Source, now time.Time) error {
	for _, rule := range trimsOf(source.SourceSettings) {
		for more := true; more; {
			if err := in.write(ctx, func(e *edit) (err error) {
				more, err = rule.apply(e, source.Name, now)
				return err
			}); err != nil {
				return err
			}
		}
	}
	return nil
}

// apply takes some of the oldest captures that are past the rule, and says whether there may be more.
func (rule trim) apply(e *edit, source string, now time.Time) (more bool, err error) {
	cutoff, excess := now.AddDate(0, 0, -rule.days).UnixMilli(), int64(math.MaxInt64)
	if rule.over != nil {
		usage, err := usageOf(e.Tx, source)
		if cutoff, excess = math.MaxInt64, rule.over(usage); err != nil || excess <= 0 {
			return false, err
		}
	}
	oldest, err := store.All(e.Tx, storedFields,
		selectStored+"kind = 'capture' AND source = ? AND tier = ? AND stored_at < ? ORDER BY stored_at LIMIT ?", source, rule.tier, cutoff, sweepRows)
	if err != nil {
		return false, err
	}
	for _, capture := range oldest {
		freed, err := rule.take(e, capture)
		if excess -= freed; err != nil || excess <= 0 {
			return false, err
		}
	}
	return len(oldest) == sweepRows, nil
}

func (e *edit) expireTimeline(capture stored) (bytes int64, err error) {
	if err := e.Exec("DELETE FROM timelines WHERE report = ?", capture.key); err != nil {
		return 0, err
	}
	if err := e.Exec("UPDATE reports SET tier = ?, size = 0 WHERE key = ?", tierSummary, capture.key); err != nil {
		return 0, err
	}
	e.charge(capture.source, capture.kind, 0, -capture.size)
	return int64(capture.size), nil
}

func (e *edit) expireCapture(capture stored) (captures int64, err error) {
	removed, err := e.remove("key = ?", capture.key)
	return int64(removed), err
}
