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

// Intake sums up what has come in one way.
type Intake struct {
	Way    Way           `json:"way" enum:"tap,events,report,sentry,file"`
	Count  int           `json:"count" doc:"Events, or reports, resends included."`
	LastAt time.Time     `json:"last_at"`
	Seen   diagnose.Seen `json:"-"`
}

// NoteIntakes adds to what a source has received.
func (in *Inbox) NoteIntakes(ctx context.Context, source string, intakes []Intake) error {
	return in.transact(ctx, func(t *transaction) error {
		for _, intake := range intakes {
			if err := t.noteIntake(source, intake); err != nil {
				return err
			}
		}
		return nil
	})
}

func (t *transaction) noteIntake(source string, d Intake) error {
	return t.exec(`INSERT INTO intakes VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
		SET count = count + excluded.count, last_at = excluded.last_at, seen = seen | excluded.seen`,
		source, d.Way, d.Count, d.LastAt.UnixMilli(), d.Seen)
}

// noteImport notes the rows of a file, which may be for several sources.
func (t *transaction) noteImport(records []*record) error {
	bySource := map[string]Intake{}
	for _, r := range records {
		sum := bySource[r.Source]
		bySource[r.Source] = Intake{ByFile, sum.Count + 1, r.storedAt, sum.Seen | diagnose.SeenInReport(&r.Report)}
	}
	for source, intake := range bySource {
		if err := t.noteIntake(source, intake); err != nil {
			return err
		}
	}
	return nil
}

// Intakes lists the ways in that have brought a source anything.
func (in *Inbox) Intakes(ctx context.Context, source string) ([]Intake, error) {
	fields := func(d *Intake) []any { return []any{&d.Way, &d.Count, fromMillis{&d.LastAt}, &d.Seen} }
	return collect(ctx, in.readers, fields, "SELECT way, count, last_at, seen FROM intakes WHERE source = ? ORDER BY way", source)
}
