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

// account is the usage of one kind of report in one source.
type account struct {
	source string
	kind   reconnect.Kind
}

// balance is what a transaction has yet to write to an account.
type balance struct {
	reports, bytes int
	stored         *int64 // the account's bytes on disk, once they are asked for
}

func (t *transaction) balanceOf(source string, kind reconnect.Kind) *balance {
	a := account{source, kind}
	if t.balances[a] == nil {
		t.balances[a] = &balance{}
	}
	return t.balances[a]
}

func (t *transaction) charge(source string, kind reconnect.Kind, reports, bytes int) {
	b := t.balanceOf(source, kind)
	b.reports, b.bytes = b.reports+reports, b.bytes+bytes
}

// settle writes the balances, so that a batch updates each account once.
func (t *transaction) settle() error {
	defer clear(t.balances)
	for a, b := range t.balances {
		if b.reports == 0 && b.bytes == 0 {
			continue
		}
		if err := t.exec(`
			INSERT INTO usage VALUES (?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET reports = reports + excluded.reports, bytes = bytes + excluded.bytes`,
			a.source, string(a.kind), b.reports, b.bytes); err != nil {
			return err
		}
	}
	return nil
}

// checkQuota refuses a new filed report that does not fit, because none is ever
// dropped later to make room. Captures are trimmed by Sweep instead.
func (t *transaction) checkQuota(r *record) error {
	if r.Kind == reconnect.Capture {
		return nil
	}
	b := t.balanceOf(r.Source, r.Kind)
	if b.stored == nil {
		used, err := read(t, column[int64], "SELECT coalesce(sum(bytes), 0) FROM usage WHERE source = ? AND kind = ?", r.Source, string(r.Kind))
		if err != nil {
			return err
		}
		b.stored = &used[0]
	}
	if *b.stored+int64(b.bytes+r.size()) <= r.quota {
		return nil
	}
	if resent, err := read(t, column[int64], "SELECT key FROM reports WHERE id = ?", r.ID); len(resent) > 0 || err != nil {
		return err
	}
	return reconnect.Errorf(reconnect.ErrNoRoom,
		"source %s has used its %d MiB for filed reports, so this one was not stored: raise its filed_quota_mb", r.Source, r.quota/mebibyte)
}
