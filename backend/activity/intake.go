package activity

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/store"
)

// Way is a way for data to come into a source.
type Way string

// The ways in.
const (
	ByTap    Way = "tap"
	ByEvents Way = "events"
	ByReport Way = "report"
	BySentry Way = "sentry"
	ByFile   Way = "file"
)

// Intake sums up what has come in one way.
type Intake struct {
	Way    Way           `json:"way" enum:"tap,events,report,sentry,file"`
	Count  int           `json:"count" doc:"Events, or reports, resends included."`
	LastAt time.Time     `json:"last_at"`
	Seen   diagnose.Seen `json:"-"`
}

// NoteIntakes adds to what a source has received.
func (l *Log) NoteIntakes(ctx context.Context, source string, intakes []Intake) error {
	return l.db.Write(ctx, func(tx *store.Tx) error {
		for _, intake := range intakes {
			if err := NoteIntake(tx, source, intake); err != nil {
				return err
			}
		}
		return nil
	})
}

// NoteIntake is NoteIntakes inside a transaction.
func NoteIntake(tx *store.Tx, source string, d Intake) error {
	return tx.Exec(`INSERT INTO intakes VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
		SET count = count + excluded.count, last_at = excluded.last_at, seen = seen | excluded.seen`,
		source, d.Way, d.Count, d.LastAt.UnixMilli(), d.Seen)
}

// Intakes lists the ways in that have brought a source anything.
func (l *Log) Intakes(ctx context.Context, source string) ([]Intake, error) {
	fields := func(d *Intake) []any { return []any{&d.Way, &d.Count, store.Millis(&d.LastAt), &d.Seen} }
	return store.All(l.db.Reader(ctx), fields, "SELECT way, count, last_at, seen FROM intakes WHERE source = ? ORDER BY way", source)
}
