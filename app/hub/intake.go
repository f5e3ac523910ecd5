package hub

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/diagnose"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const tallyInterval = 10 * time.Second

// tally counts what has come in since the inbox was last told.
type tally struct {
	storing sync.Mutex // held from taking the counts until they are on disk

	mu     sync.Mutex
	byWay  map[activity.Way]activity.Intake
	stored time.Time
}

// NoteReport records that a report came in, for Intakes.
func (s *Source) NoteReport(way activity.Way, report *reconnect.Report) {
	s.tally.add(way, 1, diagnose.SeenInReport(report))
}

func (s *Source) noteEvents(way activity.Way, events []reconnect.Event) {
	s.tally.add(way, len(events), diagnose.SeenInReport(&reconnect.Report{Policy: s.statedTerms(), Timeline: events}))
}

func (t *tally) add(way activity.Way, count int, seen diagnose.Seen) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byWay == nil {
		t.byWay = map[activity.Way]activity.Intake{}
	}
	if sum := t.byWay[way]; count > 0 {
		t.byWay[way] = activity.Intake{Way: way, Count: sum.Count + count, LastAt: time.Now(), Seen: sum.Seen | seen}
	}
}

// take empties the tally, unless it was emptied less than a while ago and can wait.
func (t *tally) take(now bool) []activity.Intake {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.byWay) == 0 || (!now && time.Since(t.stored) < tallyInterval) {
		return nil
	}
	defer clear(t.byWay)
	t.stored = time.Now()
	return slices.Collect(maps.Values(t.byWay))
}

func (s *Source) storeTally(ctx context.Context, now bool) error {
	s.tally.storing.Lock()
	defer s.tally.storing.Unlock()
	intakes := s.tally.take(now)
	if intakes == nil {
		return nil
	}
	err := s.data.Activity.NoteIntakes(ctx, s.Name, intakes)
	if err != nil {
		for _, intake := range intakes {
			s.tally.add(intake.Way, intake.Count, intake.Seen)
		}
	}
	return err
}

// Intakes lists the ways in that have ever brought the source anything.
func (s *Source) Intakes(ctx context.Context) ([]activity.Intake, error) {
	if err := s.storeTally(context.WithoutCancel(ctx), true); err != nil && !errors.Is(err, reconnect.ErrNoRoom) {
		return nil, err
	}
	return s.data.Activity.Intakes(ctx, s.Name)
}
