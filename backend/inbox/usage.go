package inbox

import (
	"context"

	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/settings"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Usage is how much of its quotas a source has used.
type Usage struct {
	Captures     int   `json:"captures"`
	CaptureBytes int64 `json:"capture_bytes" doc:"The compressed timelines of its captures."`
	Filed        int   `json:"filed"`
	FiledBytes   int64 `json:"filed_bytes"`
}

// Shares says how much of each quota is used, where 1 is all of it, by the name of its setting.
func (u Usage) Shares(of settings.SourceSettings) map[string]float64 {
	return map[string]float64{
		"max_captures":     float64(u.Captures) / float64(of.MaxCaptures),
		"capture_quota_mb": float64(u.CaptureBytes) / mebibyte / float64(of.CaptureQuota),
		"filed_quota_mb":   float64(u.FiledBytes) / mebibyte / float64(of.FiledQuota),
	}
}

// Usage says what a source holds.
func (in *Inbox) Usage(ctx context.Context, source string) (Usage, error) {
	return usageOf(in.db.Reader(ctx), source)
}

func usageOf(db store.Querier, source string) (Usage, error) {
	usage, _, err := store.One(db, func(u *Usage) []any { return []any{&u.Captures, &u.CaptureBytes, &u.Filed, &u.FiledBytes} }, `
		SELECT coalesce(c.reports, 0), coalesce(c.bytes, 0), coalesce(f.reports, 0), coalesce(f.bytes, 0) FROM (SELECT 1)
		LEFT JOIN usage c ON c.source = ?1 AND c.kind = 'capture'
		LEFT JOIN usage f ON f.source = ?1 AND f.kind = 'filed'`, source)
	return usage, err
}

const mebibyte = 1 << 20

// account is the usage of one kind of report in one source.
type account struct {
	source string
	kind   reconnect.Kind
}

// balance is what an edit has yet to write to an account.
type balance struct {
	reports, bytes int
	room           *room // once it has been read
}

// room is a source's quota for filed reports, and what was used of it before the edit, in bytes.
type room struct{ quota, used int64 }

func (e *edit) balanceOf(source string, kind reconnect.Kind) *balance {
	a := account{source, kind}
	if e.balances[a] == nil {
		e.balances[a] = &balance{}
	}
	return e.balances[a]
}

func (e *edit) charge(source string, kind reconnect.Kind, reports, bytes int) {
	b := e.balanceOf(source, kind)
	b.reports, b.bytes = b.reports+reports, b.bytes+bytes
}

// settle writes the balances, so that an edit updates each account once.
func (e *edit) settle() error {
	for a, b := range e.balances {
		if b.reports == 0 && b.bytes == 0 {
			continue
		}
		if err := e.Exec(`
			INSERT INTO usage VALUES (?, ?, ?, ?)
			ON CONFLICT DO UPDATE SET reports = reports + excluded.reports, bytes = bytes + excluded.bytes`,
			a.source, string(a.kind), b.reports, b.bytes); err != nil {
			return err
		}
	}
	return nil
}

// checkRoom refuses a report whose source has been deleted, and a new filed report that does
// not fit, because none is dropped later to make room. Captures are trimmed by Sweep instead.
func (e *edit) checkRoom(r *record) error {
	b := e.balanceOf(r.Source, r.Kind)
	if b.room == nil {
		source, err := settings.SourceIn(e.Tx, r.Source)
		if err != nil {
			return err
		}
		usage, err := usageOf(e.Tx, r.Source)
		if err != nil {
			return err
		}
		b.room = &room{quota: int64(source.FiledQuota) * mebibyte, used: usage.FiledBytes}
	}
	if r.Kind == reconnect.Capture || b.room.used+int64(b.bytes+r.size()) <= b.room.quota {
		return nil
	}
	if _, resent, err := store.One(e.Tx, store.Column[int64], "SELECT key FROM reports WHERE id = ?", r.ID); resent || err != nil {
		return err
	}
	return reconnect.Errorf(reconnect.ErrNoRoom, "source %s has used its %d MiB for filed reports, so this one was not stored: "+
		"raise its filed_quota_mb, or delete some", r.Source, b.room.quota/mebibyte)
}
