package hub

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/rejoin-console/rejoin/backend/activity"
	"github.com/rejoin-console/rejoin/backend/folder"
	"github.com/rejoin-console/rejoin/backend/reconnect"
	"github.com/rejoin-console/rejoin/backend/watch"
	"github.com/rejoin-console/rejoin/sim/fault"
)

// Source is one origin of events while the console runs. It is safe for concurrent use.
type Source struct {
	Name string

	data   *folder.Folder
	policy policyState
	tally  tally
	target atomic.Pointer[fault.Target]

	flushing sync.Mutex // keeps revisions of a capture in order

	mu       mailbox
	watcher  *watch.Watcher
	unstored watch.Changes // drained from the watcher and not yet on disk
	journal  journalState
	received bool              // a server has sent events since the start
	tapped   []reconnect.Event // a tap's since then, until the next flush
}

func loadSource(ctx context.Context, data *folder.Folder, name string) (*Source, error) {
	if _, err := data.Settings.Source(ctx, name); err != nil {
		return nil, err
	}
	history, err := data.Settings.PolicyHistory(ctx, name)
	if err != nil {
		return nil, err
	}
	source := &Source{Name: name, data: data, watcher: watch.New(watch.Options{Source: name, ChangesComplete: name == Sim})}
	for _, version := range slices.Backward(history) {
		source.adopt(version)
	}
	replayed, err := data.Journal.Replay(ctx, name, source.watcher)
	source.journal.add(replayed, 0)
	return source, err
}

// Observe takes the events of a tap or of the simulated server. It never waits
// for the disk, and may keep the slice.
func (s *Source) Observe(events ...reconnect.Event) {
	way := activity.ByTap
	if s.Name == Sim {
		way = activity.ByEvents
	}
	s.observe(way, events)
}

func (s *Source) observe(way activity.Way, events []reconnect.Event) {
	s.noteEvents(way, events)
	s.mu.leave(sizeOf(events), func() {
		s.watcher.Observe(events...)
		if way == activity.ByEvents {
			s.received = true
		} else if s.received {
			s.tapped = append(s.tapped, events...)
		}
	})
}

// sizeOf is roughly the bytes that events hold.
func sizeOf(events []reconnect.Event) (bytes int) {
	const event, entry = 400, 32
	for i := range events {
		e := &events[i]
		bytes += event + len(e.What) + len(e.State) + len(e.LiveState) + len(e.Patch)
		for name, value := range e.Attributes {
			text, _ := value.(string)
			bytes += entry + len(name) + len(text)
		}
		for _, session := range e.Active {
			bytes += entry + len(session)
		}
	}
	return bytes
}

// Players answers a query on the live view.
func (s *Source) Players(query watch.Query) watch.Page {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watcher.Players(query)
}

// Player gives the live view of one player.
func (s *Source) Player(id string) (reconnect.Player, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watcher.Player(id)
}

// Matches lists the matches that have players.
func (s *Source) Matches() []watch.Match {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watcher.Matches()
}

// Match gives one match, if it has players.
func (s *Source) Match(id string) (watch.Match, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.watcher.Match(id)
}

// Captures lists a player's recent captures, newest first. Until stored is true,
// one of them is still on its way to the inbox, and a link to it would break.
func (s *Source) Captures(player string) (links []watch.CaptureLink, stored bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	waiting := slices.ContainsFunc(s.unstored.Captures, func(r reconnect.Report) bool { return r.Player == player })
	return s.watcher.Captures(player), !waiting
}

// flush stores what the watcher has made. What a full disk refuses is kept and
// offered again before anything newer.
func (s *Source) flush(ctx context.Context, closing bool) error {
	s.flushing.Lock()
	defer s.flushing.Unlock()
	if err := errors.Join(s.journalTapped(ctx), s.storeUnstored(ctx)); err != nil {
		return err
	}
	s.mu.Lock()
	s.watcher.Advance(time.Now().UTC())
	s.unstored = s.watcher.Drain()
	checkpoint, err := s.takeCheckpoint(closing)
	s.mu.Unlock()
	// The batches may go only once the captures made from them are stored.
	if err = errors.Join(err, s.storeUnstored(ctx)); err == nil && checkpoint != nil {
		err = s.data.Journal.Checkpoint(ctx, s.Name, *checkpoint)
	}
	return errors.Join(err, s.storeTally(ctx, closing))
}

func (s *Source) storeUnstored(ctx context.Context) error {
	if len(s.unstored.Captures)+len(s.unstored.Retracted) == 0 {
		return nil
	}
	if err := s.data.Inbox.Capture(ctx, s.unstored.Captures, s.unstored.Retracted); err != nil {
		return err
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unstored = watch.Changes{}
	return nil
}
