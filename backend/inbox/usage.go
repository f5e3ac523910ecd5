package inbox

import (
	"context"

	"github.com/rejoin-console/rejoin/backend/reconnect"
)

// Usage is how much of its quotas a source has used.
type Usage struct {
	Captures     int   `json:"captures"`
	CaptureBytes int64 `json:"capture_bytes" doc:"The compressed timelines of its captures."`
	Filed        int   `json:"filed"`
	FiledBytes   int64 `json:"filed_bytes"`
}

// Usage says what a source holds.
func (in *Inbox) Usage(ctx context.Context, source string) (Usage, error) {
	return usageOf(ctx, in.readers, source)
}

func usageOf(ctx context.Context, db querier, source string) (Usage, error) {
	found, err := collect(ctx, db, func(u *Usage) []any { return []any{&u.Captures, &u.CaptureBytes, &u.Filed, &u.FiledBytes} }, `
		SELECT coalesce(c.reports, 0), coalesce(c.bytes, 0), coalesce(f.reports, 0), coalesce(f.bytes, 0) FROM (SELECT 1)
		LEFT JOIN usage c ON c.source = ?1 AND c.kind = 'capture'
		LEFT JOIN usage f ON f.source = ?1 AND f.kind = 'filed'`, source)
	if err != nil {
		return Usage{}, err
	}
	return found[0], nil
}

func (t *transaction) account(source string, kind reconnect.Kind, reports, bytes int) error {
	return t.exec(`
		INSERT INTO usage VALUES (?, ?, ?, ?)
		ON CONFLICT DO UPDATE SET reports = reports + excluded.reports, bytes = bytes + excluded.bytes`,
		source, string(kind), reports, bytes)
}

// checkQuota refuses a filed report that does not fit, because none is ever
// dropped later to make room. Captures are trimmed by Sweep instead.
func (t *transaction) checkQuota(r *record) error {
	if r.Kind == reconnect.Capture {
		return nil
	}
	used, err := read(t, column[int64], "SELECT bytes FROM usage WHERE source = ? AND kind = ?", r.Source, string(r.Kind))
	if err == nil && used[0] > r.quota {
		return reconnect.Errorf(reconnect.ErrNoRoom,
			"source %s has used its %d MiB for filed reports, so this one was not stored: raise its filed_quota_mb", r.Source, r.quota/mebibyte)
	}
	return err
}
