package inbox

import (
	"context"
	"time"

	"github.com/rejoin-console/rejoin/backend/diagnose"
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

// Delivery sums up what has come in one way.
type Delivery struct {
	Way    Way           `json:"way" enum:"tap,events,report,sentry,file"`
	Count  int           `json:"count" doc:"Events, or reports, resends included."`
	LastAt time.Time     `json:"last_at"`
	Seen   diagnose.Seen `json:"-"`
}

// NoteDeliveries adds to what a source has received.
func (in *Inbox) NoteDeliveries(ctx context.Context, source string, deliveries []Delivery) error {
	return in.transact(ctx, func(t *transaction) error {
		for _, delivery := range deliveries {
			if err := t.noteDelivery(source, delivery); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t *transaction) noteDelivery(source string, d Delivery) error {
	return t.exec(`INSERT INTO deliveries VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
		SET count = count + excluded.count, last_at = excluded.last_at, seen = seen | excluded.seen`,
		source, d.Way, d.Count, d.LastAt.UnixMilli(), d.Seen)
}

// noteImport notes the rows of a file, which may be for several sources.
func (t *transaction) noteImport(records []*record) error {
	bySource := map[string]Delivery{}
	for _, r := range records {
		sum := bySource[r.Source]
		bySource[r.Source] = Delivery{ByFile, sum.Count + 1, r.storedAt, sum.Seen | diagnose.SeenInReport(&r.Report)}
	}
	for source, delivery := range bySource {
		if err := t.noteDelivery(source, delivery); err != nil {
			return err
		}
	}
	return nil
}

// Deliveries lists the ways in that have brought a source anything.
func (in *Inbox) Deliveries(ctx context.Context, source string) ([]Delivery, error) {
	fields := func(d *Delivery) []any { return []any{&d.Way, &d.Count, fromMillis{&d.LastAt}, &d.Seen} }
	return collect(ctx, in.readers, fields, "SELECT way, count, last_at, seen FROM deliveries WHERE source = ? ORDER BY way", source)
}
