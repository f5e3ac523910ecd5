package hub

import (
	"context"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/ingest"
	"github.com/rejoin-console/rejoin/backend/journal"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/sim/fault"
)

const (
	// Senders wait while so many bytes of their events are on disk and not yet cut, and are then told to try again.
	maxUncut     = 80 << 20
	longestQueue = 8 * time.Second // less than a reporter waits for its answer

	maxPlayersListed = 250_000
)

// Source is one origin of events while the console runs. It is safe for concurrent use.
type Source struct {
	Name string

	data   *folder.Folder
	policy policyState
	tally  tally
	target atomic.Pointer[fault.Target]
	tokens ingest.RecentTokens

	observed observed
	room     *semaphore.Weighted // for uncut bytes
	uncut    atomic.Int64        // the part of room that is on disk

	roster *watch.Roster
	worker
}

// worker is the goroutine that owns the source's cutter, and the ways to reach it.
type worker struct {
	cutting   sync.Mutex // held for each round, and by whoever else changes the source's pages
	cutter    *journal.Cutter
	resumed   bool // what the last console left has been dealt with
	lossNoted int  // how many lost events the journal has been told of

	woken   chan struct{}
	flushes chan chan error
	stop    context.CancelFunc
	stopped chan struct{}
}

func startSource(ctx context.Context, f *folder.Folder, name string, upkeepInterval time.Duration) (*Source, error) {
	if _, err := f.Settings.Source(ctx, name); err != nil {
		return nil, err
	}
	history, err := f.Settings.PolicyHistory(ctx, name)
	if err != nil {
		return nil, err
	}
	s := &Source{Name: name, data: f, room: semaphore.NewWeighted(maxUncut), roster: watch.NewRoster(maxPlayersListed)}
	for _, version := range slices.Backward(history) {
		s.adopt(version)
	}
	running, stop := context.WithCancel(context.WithoutCancel(ctx))
	s.worker = worker{
		cutter: f.Journal.Cutter(s.watched()),
		woken:  make(chan struct{}, 1), flushes: make(chan chan error), stop: stop, stopped: make(chan struct{}),
	}
	s.cutter.Roster = s.roster
	s.noteCutShort(stopOfRejoin) // the last console could not, if it was killed
	go s.work(running, upkeepInterval)
	return s, nil
}

func (s *Source) watched() watch.Source {
	if s.Name == Sim { // it shares the console's clock, and obeys a change at once
		return watch.Source{Name: s.Name, ChangesComplete: true, Terms: s.termsAt}
	}
	return watch.Source{Name: s.Name, Terms: s.termsAt, NearbyTerms: s.termsNear}
}

// aligner is a tap that names its players as their server does.
type aligner interface {
	Align([]reconnect.Event) []reconnect.Event
}

// Receive takes a game server's events, and returns once they are on disk. It may change them.
func (s *Source) Receive(ctx context.Context, events []reconnect.Event) error {
	select {
	case <-s.stopped:
		return s.errStopped()
	default:
	}
	for i := range events {
		events[i].FaultIDs = nil // only this console's own faults have results
	}
	if tap, ok := s.Target().(aligner); ok {
		events = tap.Align(events)
	}
	batch, err := s.pack(events)
	if err != nil || len(batch) == 0 {
		return err
	}
	size := min(int64(len(batch)), maxUncut)
	queued, cancel := context.WithTimeout(ctx, longestQueue)
	defer cancel()
	if s.room.Acquire(queued, size) != nil {
		return reconnect.Errorf(reconnect.ErrBusy, "%s has more events waiting than Rejoin can keep up with; send these again shortly", s.Name)
	}
	if err := s.data.Journal.Append(ctx, s.Name, batch); err != nil {
		s.room.Release(size)
		return err
	}
	s.uncut.Add(size)
	s.noteEvents(activity.ByEvents, events)
	s.wake()
	return nil
}

// Observe takes the events of a tap or of the simulated server. It never waits for the disk.
func (s *Source) Observe(events ...reconnect.Event) {
	way := activity.ByTap
	if s.Name == Sim {
		way = activity.ByEvents
	}
	s.noteEvents(way, events)
	batch, err := s.pack(slices.Clone(events))
	s.observed.add(batch, len(events), err)
	s.wake()
}

func (s *Source) pack(events []reconnect.Event) (journal.Batch, error) {
	s.tokens.Scrub(events)
	return journal.NewBatch(events)
}

// Backlog gives the size of the events that have yet to be cut, and how many of a
// tap's or the simulation's were let go since the start because the disk took none.
func (s *Source) Backlog() (bytes, lostEvents int) {
	bytes, lostEvents = s.observed.figures()
	return bytes + int(s.uncut.Load()), lostEvents
}
