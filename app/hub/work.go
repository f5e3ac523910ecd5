package hub

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
)

const (
	// gatherTime lets the steps of one handshake share a round.
	gatherTime = 50 * time.Millisecond
	// longestRest bounds the pause after a long round, which keeps a steady stream of events to half a core.
	longestRest = time.Second

	retryInterval = time.Second
	settleTime    = 2 * time.Second // a reader waits this long for the events before it
	closeTime     = 5 * time.Second // what is left then is on disk for the next start
)

func (s *Source) wake() {
	select {
	case s.woken <- struct{}{}:
	default: // a round is already due
	}
}

// work cuts the source's events as they come, until ctx ends.
func (s *Source) work(ctx context.Context, upkeepInterval time.Duration) {
	defer close(s.stopped)
	upkeep, nextRound := time.Tick(upkeepInterval), time.NewTimer(0)
	woken := s.woken // nil while the next round is at hand
	var rest time.Duration
	var failing bool
	for {
		var flushed chan error
		select {
		case <-ctx.Done():
			return
		case <-upkeep:
			s.logFailure(ctx, "cannot apply retention to events", s.upkeep(ctx, time.Now()))
			continue
		case <-woken:
			woken = nil
			nextRound.Reset(max(rest, gatherTime))
			continue
		case flushed = <-s.flushes:
		case <-nextRound.C:
		}

		began := time.Now()
		round, err := s.cut(ctx)
		for flushed != nil && err == nil && round.More {
			round, err = s.cut(ctx)
		}
		if flushed != nil {
			flushed <- err
		}
		if !failing {
			s.logFailure(ctx, "cannot store events or captures; trying again", err)
		}
		failing, woken, rest = err != nil, s.woken, min(time.Since(began), longestRest)
		switch {
		case failing:
			woken = nil
			nextRound.Reset(retryInterval)
		case round.More:
			woken = nil
			nextRound.Reset(0)
		case !round.NextDue.IsZero():
			nextRound.Reset(time.Until(round.NextDue))
		}
	}
}

func (s *Source) logFailure(ctx context.Context, message string, err error) {
	if err != nil && ctx.Err() == nil {
		slog.Error(message, "source", s.Name, "error", err)
	}
}

func (s *Source) cut(ctx context.Context) (journal.Round, error) {
	s.cutting.Lock()
	defer s.cutting.Unlock()
	if err := s.storeObserved(ctx); err != nil {
		return journal.Round{}, err
	}
	uncut := s.uncut.Load()
	round, err := s.cutter.Cut(ctx, time.Now())
	if err != nil || round.More {
		uncut = min(uncut, int64(round.Bytes))
	}
	s.uncut.Add(-uncut)
	s.room.Release(uncut)
	return round, errors.Join(err, s.storeTally(ctx, false))
}

// storeObserved appends the events of the tap or the simulation, which must not meet those of the last console.
func (s *Source) storeObserved(ctx context.Context) error {
	if !s.resumed {
		if err := s.resume(ctx); err != nil {
			return err
		}
		s.resumed = true
	}
	if _, lost := s.observed.figures(); lost > s.lossNoted {
		cause := fmt.Errorf("%d events were let go while the disk took none", lost-s.lossNoted)
		if err := s.data.Journal.NoteLoss(ctx, s.Name, cause); err != nil {
			return err
		}
		s.lossNoted = lost
	}
	// Not cancelled, because a batch that was stored must be known to be.
	return s.observed.store(func(batch journal.Batch) error {
		return s.data.Journal.Append(context.WithoutCancel(ctx), s.Name, batch)
	})
}

// resume finishes what the last console left. A game server's sessions go on across
// a restart. Those of a tap or the simulation ended with the process, and are forgotten.
func (s *Source) resume(ctx context.Context) error {
	if s.Name == Sim {
		s.cutter.Roster = nil
		defer func() { s.cutter.Roster = s.roster }()
		if err := s.cutter.Finish(ctx); err != nil {
			return err
		}
		return s.data.Journal.Clear(ctx, s.Name)
	}
	unfinished := s.cutter.Finish(ctx) // on a full disk, the live view can still be shown
	tapped, err := s.cutter.Recall(ctx, &s.tokens, time.Now())
	if err = errors.Join(err, unfinished); err != nil {
		return err
	}
	for _, player := range tapped {
		s.roster.Remove(player)
		if err := s.data.Journal.Forget(ctx, s.Name, player); err != nil {
			return err
		}
	}
	return nil
}

// upkeep lets go of players who are long gone, and of events past the source's retention.
func (s *Source) upkeep(ctx context.Context, now time.Time) error {
	s.roster.Expire(now)
	kept, err := s.data.Settings.Source(ctx, s.Name)
	if err != nil {
		return err
	}
	s.cutting.Lock()
	defer s.cutting.Unlock()
	err = s.data.Journal.Expire(ctx, s.Name, now.AddDate(0, 0, -kept.CleanBodyDays), int64(kept.CaptureQuota)<<20, now)
	return errors.Join(err, s.storeTally(ctx, false))
}

// Flush returns once the source's events so far are in the live view and the inbox.
func (s *Source) Flush(ctx context.Context) error {
	flushed := make(chan error, 1)
	for flushes := s.flushes; ; {
		select {
		case flushes <- flushed:
			flushes = nil
		case err := <-flushed:
			return err
		case <-s.stopped:
			return s.errStopped()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
}

// Settle is Flush for a reader, who would rather see a slightly older view than wait long or fail.
func (s *Source) Settle(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, settleTime)
	defer cancel()
	_ = s.Flush(ctx) // the worker logs its own failures
}

func (s *Source) errStopped() error {
	return reconnect.Errorf(reconnect.ErrBusy, "%s has stopped taking events", s.Name)
}

func (s *Source) halt() {
	s.stop()
	<-s.stopped
}

func (s *Source) close() error {
	s.noteCutShort(stopOfRejoin)
	s.halt()
	s.cutting.Lock()
	defer s.cutting.Unlock()
	if err := errors.Join(s.storeObserved(context.Background()), s.storeTally(context.Background(), true)); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), closeTime)
	defer cancel()
	if err := s.cutter.Finish(ctx); ctx.Err() == nil {
		return err
	}
	return nil
}
